-- Each file's text, followed by the pages to judge by it. Sorted, not grouped into lists,
-- since a sort can spill to disk.
with

asked as (
    select body_hash, kind, question, url from pairs
    where question is not null
),

texts_and_pages as (
    select body_hash, kind, body, null as question, null as url from workspace.site_files
    where body is not null and body_hash in (select asked.body_hash from asked)
    union all
    select body_hash, kind, null as body, question, url from asked
)

select kind, body, question, url from texts_and_pages
order by body_hash asc, question asc nulls first
