-- Each of the `wanted` documents, with the text that its variant has.
select
    wanted.* replace (wanted.doc_key::varchar as doc_key),
    documents.id,
    documents.url,
    documents.language,
    if(wanted.is_edited, coalesce(documents.edited_text, documents.text), documents.text) as text
from documents
inner join wanted on documents.doc_key = wanted.doc_key
order by wanted.place
