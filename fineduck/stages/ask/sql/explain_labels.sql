with

same_text as (
    select text_hash, record from stg_documents
    where text_hash in (select text_hash from stg_documents where doc_key = getvariable('key')::uuid)
)

select reviewer, label, labelled_at from labels
where text_hash in (select text_hash from same_text) or record in (select record from same_text)
order by labelled_at, reviewer
