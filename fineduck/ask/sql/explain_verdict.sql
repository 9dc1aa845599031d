select * from verdicts
where doc_key = getvariable('key')::uuid
