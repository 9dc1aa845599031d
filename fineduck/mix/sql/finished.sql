-- A `batch` of texts, finished as the export would write them.
with

finished as materialized (
    select * exclude (text), finish_document(text, url, language, is_wider) as document from batch
)

select
    * exclude (document, id, url),
    document['text'] as text,
    document['url'] as url,
    -- An id may be the URL, or be made of it.
    coalesce(replace(finished.id, finished.url, document['url']), finished.id) as id
from finished
order by row_in_batch
