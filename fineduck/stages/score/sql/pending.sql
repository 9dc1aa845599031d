-- Those of the `due` documents in the attached shards whose present text has no score. `stored` has the scores so far.
select due.doc_key, due.language
from due
inner join stg_documents as documents on due.doc_key = documents.doc_key
anti join stored
    on
        due.doc_key = stored.doc_key
        and due.language = stored.language
        and documents.final_hash = stored.text_hash
        and stored.scorer = getvariable('scorer')
