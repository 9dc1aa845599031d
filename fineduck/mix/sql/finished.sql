-- A `batch` of texts, finished as the export would write them.
with

finished as materialized (
    select * exclude (text, url), finish_document(text, url, language, is_wider) as document from batch
)

select * exclude (document), document['text'] as text, document['url'] as url
from finished
order by row_in_batch
