-- The text of each of the `wanted` documents as the export would write it.
with

finished as materialized (
    select
        wanted.*,
        documents.id,
        documents.url,
        finish_document(
            if(wanted.is_edited, coalesce(documents.edited_text, documents.text), documents.text),
            documents.url,
            documents.language,
            getvariable('wider')::boolean
        ) as document
    from documents
    inner join wanted on documents.doc_key = wanted.doc_key
)

select
    * exclude (document, id, url),
    coalesce(replace(finished.id, finished.url, document['url']), finished.id) as id,
    document['url'] as url,
    document['text'] as text
from finished
order by place
