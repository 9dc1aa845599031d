with

lines as (
    select
        doc_key,
        language,
        least_menu_lines,
        mark.first_character,
        mark.last_character,
        mark.size,
        mark.leads_on,
        mark.is_label and coalesce(mark.form, 'item') = 'item' and mark.size <= 40 as may_be_item,
        may_be_item and mark.size <= 20 as is_item
    from (
        select doc_key, language, least_menu_lines, unnest(line_marks) as mark
        from {{ ref('int_repairable') }}
        where len(list_filter(line_marks, lambda each: each.is_label and each.size <= 20)) >= least_menu_lines
    )
),

left_over as materialized (
    select * from lines
    anti join {{ ref('int_site_lines') }} using (doc_key, first_character)
),

-- A text without a paragraph may be a poem or a list, so nothing is cut from it.
bodies as (
    select
        doc_key,
        min(first_character) as first_character,
        max(last_character) as last_character,
        arg_max(leads_on, first_character) as announces_list
    from left_over
    where not may_be_item
    group by doc_key
    having max(size) >= 80
),

ends as (
    select left_over.*, left_over.first_character < bodies.first_character as is_head
    from left_over
    inner join bodies on left_over.doc_key = bodies.doc_key
    where is_head or (left_over.first_character > bodies.last_character and not bodies.announces_list)
),

-- A longer line between the menu and the body is the headline or the signature, and stays.
menus as (
    select * from ends
    window own_end as (partition by doc_key, is_head)
    qualify if(
        is_head,
        first_character <= max(first_character) filter (where is_item) over own_end,
        first_character >= min(first_character) filter (where is_item) over own_end
    )
)

select doc_key, language, first_character, last_character, null::uuid as kept_in
from menus
window own_end as (partition by doc_key, is_head)
qualify count_if(is_item) over own_end >= greatest(least_menu_lines, 0.6 * count(*) over own_end)
