-- The documents that each `given` name means: by key or id, by address, or else as they are `published`.
with

names as materialized (
    select name, bare_id(name) as id, if(contains(url_host(name), '.'), page_address(spelling), null) as address
    from given
),

spellings as not materialized (
    select doc_key, id, url, false as is_published from stg_documents
    union all
    select doc_key::uuid, id, url, true from published
),

found as (
    select names.name, spellings.doc_key, spellings.is_published, false as is_by_address
    from spellings
    inner join names on bare_id(spellings.id) = names.id
    union all
    select names.name, stg_documents.doc_key, false, false
    from stg_documents
    inner join names on stg_documents.doc_key = try_cast(names.name as uuid)
    union all
    select names.name, published.doc_key::uuid, true, false
    from published
    inner join names on published.url = names.name
    union all
    select names.name, pages.doc_key, pages.is_published, true
    from (
        select *, page_address(url) as address from spellings
        where site_of(url) in (select site_of(spelling) from given)
    ) as pages
    inner join names on pages.address = names.address
),

-- A match on the masked form counts only for a name that matches nothing as it is stored.
surest as (
    select * from found
    qualify is_published = min(is_published) over (partition by name)
)

select
    surest.name,
    doc_key::varchar as doc_key,
    documents.record,
    documents.text_hash,
    -- A column of URLs may say "unknown" in every row.
    if(contains(documents.host, '.'), documents.url, null) as url,
    if(contains(documents.host, '.'), page_address(documents.url), null) as address,
    bool_or(surest.is_by_address) as is_by_address
from surest
inner join stg_documents as documents using (doc_key)
group by all
order by surest.name, doc_key
