with

openings as (
    select
        doc_key,
        language,
        site,
        page,
        least_pages,
        list_filter(line_marks, lambda each: each.size >= 80)[1] as paragraph,
        coalesce(page_title, if(line_marks[1].is_label and line_marks[1].size < 80, line_marks[1].hash::varchar, null))
            as title
    from {{ ref('int_repairable') }}
    where site is not null and least_pages is not null
),

-- `body_share` is how much of a page must be unique for it not to count as a revision of another page: over half if
-- another has the same first paragraph, a tenth if its title is unique, and else a third.
documents as (
    select
        doc_key,
        language,
        site,
        page,
        least_pages,
        paragraph.first_character as lead_start,
        case
            when count(distinct page) over (partition by site, language, paragraph.hash) > 1 then 0.55
            when count(distinct page) over (partition by site, language, title) = 1 and title is not null then 0.1
            else 0.33
        end as body_share
    from openings
    qualify count(*) over (partition by site, language) >= least_pages
),

lines as materialized (
    select
        * exclude (mark, site),
        hash(language, site, mark.hash) as line,
        mark.first_character,
        mark.last_character,
        mark.size,
        mark.form,
        mark.is_label,
        mark.leads_on,
        mark.prose_size,
        mark.opening,
        mark.has_digit
    from (
        select documents.*, unnest(marked.line_marks) as mark
        from {{ ref('int_repairable') }} as marked
        inner join documents using (doc_key)
    )
),

shared as materialized (
    select
        line,
        count(distinct page) as pages,
        count(distinct page) filter (where first_character = lead_start) as leads
    from lines
    group by line
    having pages > 1
),

counted as materialized (
    select lines.*, coalesce(shared.pages, 1) as pages, shared.leads
    from lines
    left join shared on lines.line = shared.line
    where lines.doc_key in (select doc_key from lines semi join shared using (line))
),

-- A page's body is its rarest lines, up to `body_share` of its size. If n addresses have that body, they are revisions
-- or mirrors of one page, and each counts as 1/n of a page.
bodies as (
    select doc_key, min(pages) as versions
    from (
        select doc_key, pages from counted
        qualify
            sum(size) over (partition by doc_key order by pages) >= body_share * sum(size) over (partition by doc_key)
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
)

select
    doc_key,
    language,
    line,
    first_character,
    last_character,
    size,
    form,
    is_label,
    leads_on,
    prose_size,
    opening,
    has_digit,
    line in (select line from repeated) as is_repeated,
    coalesce(first_character = lead_start and 2 * leads < pages, false) as is_quoted_lead
from counted
qualify bool_or(is_repeated) over (partition by doc_key)
