with

lines as (
    select
        marks.doc_key,
        marks.language,
        marks.least_menu_lines,
        mark.hash,
        mark.first_character,
        mark.last_character,
        mark.size,
        mark.form,
        mark.bars,
        mark.is_label,
        mark.leads_on,
        mark.has_digit,
        mark.is_label and coalesce(mark.form, 'item') = 'item' and mark.size <= 40 as may_be_item,
        may_be_item and mark.size <= 20 as is_item,
        site_lines.doc_key is null
        and mark.prose_size >= case
            when mark.ends_sentence then 1
            when mark.leads_on then 60
            else least(100, greatest(40, 0.75 * mark.size))
        end as is_text,
        is_text and mark.size >= 80 and (mark.ends_sentence or mark.prose_size > 0.6 * mark.size) as is_paragraph
    from (
        select doc_key, language, least_menu_lines, unnest(line_marks) as mark
        from {{ ref('int_repairable') }}
        where
            len(list_filter(line_marks, lambda each: each.is_label and each.size <= 40)) >= least_menu_lines
            or (least_menu_lines > 0 and len(list_filter(line_marks, lambda each: each.is_label and each.bars > 1)) > 0)
    ) as marks
    left join {{ ref('int_site_lines') }} as site_lines
        on marks.doc_key = site_lines.doc_key and mark.first_character = site_lines.first_character
)

select
    doc_key,
    language,
    least_menu_lines,
    hash(language, hash) as line,
    first_character,
    last_character,
    size,
    form,
    bars,
    is_label,
    leads_on,
    may_be_item,
    is_item,
    not (is_text or is_label or has_digit) and size < 40 as may_be_verse,
    is_text,
    is_paragraph,
    coalesce(first_character < min(first_character) filter (where is_paragraph) over own_page, false) as is_head,
    arg_max(hash, (size, hash)) over own_page as body
from lines
window own_page as (partition by doc_key)
-- A text without a paragraph may be a poem or a list, so nothing is cut from it.
qualify bool_or(is_paragraph) over own_page
