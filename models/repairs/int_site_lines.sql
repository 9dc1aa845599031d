{{ config(materialized='view') }}

with

-- A page with a title of its own is hardly a revision, so less text of its own is proof enough.
documents as (
    select
        doc_key,
        language,
        site,
        page,
        least_pages,
        if(count(distinct page) over (partition by site, language, page_title) = 1 and page_title is not null, 10, 3)
            as body_parts
    from {{ ref('int_repairable') }}
    where site is not null and least_pages is not null
    qualify count(*) over (partition by site, language) >= least_pages
),

lines as materialized (
    select
        doc_key,
        language,
        page,
        least_pages,
        body_parts,
        hash(language, site, mark.hash) as line,
        mark.first_character,
        mark.last_character,
        mark.size,
        mark.is_row
    from (
        select documents.*, unnest(marked.line_marks) as mark
        from {{ ref('int_repairable') }} as marked
        inner join documents using (doc_key)
    )
),

shared as materialized (
    select line, count(distinct page) as pages from lines
    group by line
    having pages > 1
),

counted as materialized (
    select lines.*, coalesce(shared.pages, 1) as pages
    from lines
    left join shared on lines.line = shared.line
    where lines.doc_key in (select doc_key from lines semi join shared using (line))
),

-- A page's body is its rarest third, or tenth. Where n addresses have that, they are its revisions or mirrors,
-- and each counts as an nth of a page.
bodies as (
    select doc_key, min(pages) as versions
    from (
        select doc_key, pages from counted
        qualify
            body_parts * sum(size) over (partition by doc_key order by pages) >= sum(size) over (partition by doc_key)
    )
    group by doc_key
),

repeated as (
    select line
    from (
        select line, page, least_pages, min(bodies.versions) as versions
        from counted
        inner join bodies using (doc_key)
        where pages >= least_pages
        group by all
    )
    group by line, least_pages
    having sum((1 / versions)::decimal(18, 9)) > least_pages - 0.9
),

marked as (
    select
        *,
        line in (select line from repeated) as is_repeated,
        count_if(size >= 80 and not is_row) over (partition by doc_key order by first_character) as block
    from counted
    qualify bool_or(is_repeated) over (partition by doc_key)
),

-- A block is a stretch of short lines or rows. Amid the page's own verses, cells or code, a line belongs there.
placed as (
    select
        *,
        not is_repeated and (size < 80 or is_row) as is_own,
        count_if(is_own) over (partition by doc_key, block order by first_character) as own_before,
        count_if(is_own) over (partition by doc_key, block) as own_lines,
        if(
            is_row,
            count_if(is_own and is_row) over (partition by doc_key, block) > 0,
            own_before > 0 and own_lines > greatest(own_before, 3)
        ) as belongs
    from marked
)

select doc_key, language, first_character, last_character, null::uuid as kept_in
from placed
where is_repeated
-- A refrain also closes the last verse.
qualify not bool_or(belongs) over (partition by doc_key, line)
