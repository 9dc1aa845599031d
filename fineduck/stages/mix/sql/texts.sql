-- The `wanted` documents with their texts, which are not finished yet.
select
    wanted.* replace (wanted.doc_key::varchar as doc_key),
    documents.id,
    documents.url,
    coalesce(documents.edited_text, documents.text) as text
from documents
inner join wanted on documents.doc_key = wanted.doc_key
