with

members as (
    select doc_key, filter_reason, duplicate_of_key is null as is_survivor
    from verdicts
    where doc_key = getvariable('survivor')::uuid or duplicate_of_key = getvariable('survivor')::uuid
)

select
    members.doc_key::varchar as doc_key,
    documents.id,
    documents.url,
    documents.date,
    members.is_survivor,
    members.filter_reason
from members
inner join stg_documents as documents on members.doc_key = documents.doc_key
order by not members.is_survivor, members.doc_key <> getvariable('key')::uuid, documents.date, members.doc_key
limit 5
