-- The openings of the language's cleaned reference documents. A key is a hash, so the lowest are a fair sample.
with

cleaned as (
    select doc_key, least(signals.characters, getvariable('characters')) / signals.characters * signals.bytes as bytes
    from stg_reference_documents as documents
    inner join workspace.reference_signals as signals using (doc_key)
    where documents.language = getvariable('language') and documents.dropped_as is null
),

sampled as (
    select doc_key from cleaned
    qualify sum(ceil(bytes)) over (order by doc_key) - ceil(bytes) < getvariable('bytes')
)

select left(text, getvariable('characters')) as text
from reference_documents
where doc_key in (select doc_key from sampled)
order by doc_key
