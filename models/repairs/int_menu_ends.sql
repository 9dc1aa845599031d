with

lines as materialized (
    select * from {{ ref('int_loose_lines') }}
),

-- A list is a run of short lines without punctuation or digits. One that the text announces with a colon is content.
listed as materialized (
    select * from (
        select
            *,
            count_if(not may_be_item) over in_order as list,
            last_value(if(may_be_item, null, leads_on) ignore nulls) over in_order as is_announced
        from lines
        window in_order as (partition by doc_key order by first_character)
    )
    where may_be_item and is_announced is not true
    window own_list as (partition by doc_key, list)
    -- A longer line between a menu and the body is the headline or the signature, and stays.
    qualify
        (is_head or first_character >= min(first_character) filter (where is_item) over own_list)
        and first_character <= max(first_character) filter (where is_item or not is_head) over own_list
),

lists as materialized (
    select
        doc_key,
        list,
        bool_and(is_head) as is_head,
        count(distinct any_value(body)) over (partition by sum(line)) as texts
    from listed
    group by doc_key, list, least_menu_lines
    having count_if(is_item) >= greatest(least_menu_lines, 0.6 * count(*))
),

-- A list above the first paragraph is a menu, and so teaches the language's words for one.
menu_words as (
    select listed.line from listed
    inner join lists using (doc_key, list)
    group by listed.line
    having avg(lists.is_head::integer) >= 0.25
),

-- Any other list may be ingredients or a cast. It is a menu if it has such words, or other texts have it too.
menus as (
    select listed.* from listed
    inner join lists using (doc_key, list)
    window own_list as (partition by listed.doc_key, listed.list)
    qualify
        lists.is_head or lists.texts >= 3
        or avg((listed.line in (select menu_words.line from menu_words))::integer) over own_list >= 0.5
),

menu_bars as (
    select * from lines
    window in_order as (partition by doc_key order by first_character)
    qualify is_label and bars > 1 and lag(bars, 1, 0) over in_order + lead(bars, 1, 0) over in_order = 0
)

select distinct doc_key, language, first_character, last_character, null::uuid as kept_in
from (
    select doc_key, language, first_character, last_character from menus
    union all
    select doc_key, language, first_character, last_character from menu_bars
    union all
    select doc_key, language, first_character, last_character from {{ ref('int_page_frames') }}
) as chosen
anti join {{ ref('int_site_lines') }} using (doc_key, first_character)
