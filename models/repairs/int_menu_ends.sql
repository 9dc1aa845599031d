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

-- Above the first paragraph, a list of very short lines is a menu. Longer ones may be verse.
lists as materialized (
    select
        doc_key,
        list,
        bool_and(is_head) and avg(size) <= 12 as opens_page,
        count(distinct any_value(body)) over (partition by sum(line)) as texts
    from listed
    group by doc_key, list, least_menu_lines
    having count_if(is_item) >= greatest(least_menu_lines, 0.6 * count(*))
),

-- Such menus teach the words for one: to their own page, or to all if two texts agree.
worded as (
    select
        listed.*,
        lists.texts,
        bool_or(lists.opens_page) over (partition by listed.doc_key, listed.line)
        or (
            count(distinct listed.body) filter (where lists.opens_page) over own_line >= 2
            and avg(lists.opens_page::integer) over own_line >= 0.25
        ) as is_menu_word
    from listed
    inner join lists using (doc_key, list)
    window own_line as (partition by listed.line)
),

-- Any other list may be ingredients or a cast. It is a menu if it has such words, or other texts have it too.
menus as (
    select * from worded
    qualify texts >= 3 or avg(is_menu_word::integer) over (partition by doc_key, list) >= 0.5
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
