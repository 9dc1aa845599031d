-- The attached shards' documents that pass the recipe, and whose present text has no score.
-- `stored` has the scores so far.
select decided.doc_key, decided.language
from int_documents_decided as decided
inner join stg_documents as documents on decided.doc_key = documents.doc_key
anti join stored
    on
        decided.doc_key = stored.doc_key
        and decided.language = stored.language
        and documents.final_hash = stored.text_hash
        and stored.scorer = getvariable('scorer')
where decided.filter_reason is null
