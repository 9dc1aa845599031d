with

-- A repeated line is cut unless it belongs to the page's own content, as a clause, a refrain or a table row does.
-- A block is the short lines between two paragraphs. A run is adjacent lines of one form: rows, items, code or speech.
-- A stretch is the repeated lines between two others.
grouped as (
    select
        *,
        count_if(size >= 80 and form is null) over in_order as block,
        row_number() over in_order - row_number() over (partition by doc_key, form order by first_character) as run,
        count_if(not is_repeated) over in_order as stretch,
        not is_repeated and (size < 80 or form is not null) as is_own,
        not is_repeated and prose_size >= 60 as is_own_prose
    from {{ ref('int_shared_lines') }}
    window in_order as (partition by doc_key order by first_character)
),

placed as (
    select
        *,
        first_character between min(first_character) filter (where is_own_prose) over own_page
        and max(first_character) filter (where is_own_prose) over own_page as is_in_midst,
        count_if(is_repeated and is_label and size <= 40) over own_stretch
        >= greatest(3, 0.6 * count_if(is_repeated) over own_stretch)
        and not bool_or(leads_on) over own_stretch as is_menu,
        count_if(is_own) over (partition by doc_key, block order by first_character) as own_before,
        own_before > 0 and count_if(is_own) over own_block > greatest(own_before, 3) as is_among_verses,
        form is not null and bool_or(is_own) over (partition by doc_key, form, run) as is_among_its_kind,
        bool_or(is_own and form = 'code') over own_block
        and first_character <= max(first_character) filter (where form = 'code') over own_block as is_in_code,
        count(*) over (partition by doc_key, line) > 1 and not is_label and size < 80 as is_refrain,
        -- An article keeps its opening paragraph, even if other pages quote it.
        is_quoted_lead
        and max(first_character) filter (where not is_repeated) over own_page > first_character as is_lead
    from grouped
    window
        own_page as (partition by doc_key),
        own_block as (partition by doc_key, block),
        own_stretch as (partition by doc_key, stretch)
),

-- A law's first and last articles lie outside its own prose, but their headings start like those within.
numbered as (
    select
        *,
        heads_prose
        and count(distinct line) filter (where heads_prose and is_in_midst) over own_series >= if(has_digit, 1, 2)
            as is_heading
    from (
        select
            *,
            size < 40 and prose_size < size and lead(prose_size >= 30) over in_order as heads_prose
        from placed
        window in_order as (partition by doc_key order by first_character)
    )
    window own_series as (partition by doc_key, opening, has_digit)
),

judged as (
    select
        *,
        is_among_verses or is_among_its_kind or is_in_code or is_refrain or is_lead
        or is_heading or lag(is_heading) over in_order
        or (first_character = 1 and lead(is_lead) over in_order)
        or (leads_on and lead(is_among_its_kind or is_own_prose) over in_order) as belongs
    from numbered
    window in_order as (partition by doc_key order by first_character)
)

select doc_key, language, first_character, last_character, null::uuid as kept_in
from judged
where is_repeated
-- A line that belongs in one place stays in all, such as the refrain after the last verse.
qualify bool_or(belongs) over (partition by doc_key, line) is not true and (is_menu or is_in_midst is not true)
