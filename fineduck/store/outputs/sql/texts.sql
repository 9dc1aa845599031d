-- The `wanted` documents with their texts, which are not masked yet.
select
    wanted.* replace (wanted.doc_key::varchar as doc_key),
    documents.id,
    documents.url,
    if(wanted.is_edited, coalesce(documents.edited_text, documents.text), documents.text) as text,
    documents.dump,
    documents.date,
    documents.file_path,
    documents.language_score,
    documents.top_langs,
    documents.source
from documents
inner join wanted on documents.doc_key = wanted.doc_key
