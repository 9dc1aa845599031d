-- The text of each of the `wanted` documents as the export would write it.
select
    wanted.*,
    documents.id,
    documents.url,
    finish(if(wanted.is_edited, coalesce(documents.edited_text, documents.text), documents.text)) as text
from documents
inner join wanted on documents.doc_key = wanted.doc_key
order by wanted.place
