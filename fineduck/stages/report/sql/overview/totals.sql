with

sites as (
    select
        sum(if(kind = 'bible', documents, 0)) / nullif(sum(documents), 0) as bible_share,
        sum(if(kind = 'wikipedia', documents, 0)) / nullif(sum(documents), 0) as wikipedia_share
    from domains
),

totals as (
    select
        count(*) filter (where documents > 0) as languages,
        coalesce(sum(extracted_documents), 0) as extracted_documents,
        coalesce(sum(documents), 0) as documents,
        coalesce(sum(words), 0) as words,
        coalesce(sum(bytes), 0) as bytes
    from languages
)

select totals.*, sites.*, (select count(*) from skipped_records) as skipped_records
from totals
cross join sites
