-- The pool's rows with the start of each text. Only the pool's texts are read from disk.
with

pool as materialized (
    select * from int_review_pool
),

texts as (
    select doc_key, coalesce(nullif(edited_text, ''), text) as text from documents
    where doc_key in (select doc_key from pool)
)

select
    pool.* replace (pool.doc_key::varchar as doc_key),
    documents.id,
    documents.record,
    documents.url,
    left(texts.text, getvariable('characters')) as text,
    length(texts.text) as characters
from pool
inner join texts on pool.doc_key = texts.doc_key
inner join stg_documents as documents on pool.doc_key = documents.doc_key
order by pool.doc_key
