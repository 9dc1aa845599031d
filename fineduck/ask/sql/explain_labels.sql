select reviewer, label, labelled_at from labels
where text_hash in (select text_hash from stg_documents where doc_key = getvariable('key')::uuid)
order by labelled_at, reviewer
