-- The text that each row of a labels file means. `given` has the names in each row, the surest first by `rank`.
with

names as (
    select
        doc_key,
        text_hash,
        unnest([id, url, doc_key::varchar, printf('t%016x', text_hash)]) as name
    from stg_documents
),

exact as (
    select given.line, given.rank, names.doc_key, names.text_hash
    from given
    inner join names on given.name = names.name
),

-- A spreadsheet may have made 12.0 of 12, and a person may respell a URL or change a key's case.
unmatched as (
    select line, rank + 10 as rank, regexp_replace(name, '^(\d+)[.,]0+$', '\1') as name from given
    where line not in (select line from exact)
),

loose as (
    select unmatched.line, unmatched.rank, names.doc_key, names.text_hash
    from unmatched
    inner join names on lower(bare_id(unmatched.name)) = lower(bare_id(names.name))
    union all
    select unmatched.line, unmatched.rank, pages.doc_key, pages.text_hash
    from unmatched
    inner join (
        select doc_key, text_hash, page_address(url) as address from stg_documents
        where site_of(url) in (select site_of(name) from unmatched)
    ) as pages on lower(page_address(unmatched.name)) = lower(pages.address)
),

found as (
    select * from exact
    union all
    select * from loose
),

candidates as (
    select line, rank, count(distinct text_hash) as texts, min(doc_key) as doc_key
    from found
    group by line, rank
    qualify row_number() over (partition by line order by texts > 1, rank) = 1
)

select candidates.line, candidates.texts, documents.text_hash, documents.language, documents.id, documents.record
from candidates
inner join stg_documents as documents on candidates.doc_key = documents.doc_key
