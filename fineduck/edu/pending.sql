-- The attached shards' documents that pass all but the Edu cut and have no score.
-- `stored` has the scores so far.
select doc_key, language
from int_documents_decided
semi join workspace.signals using (doc_key)
anti join stored using (doc_key, language)
where filter_reason is null
