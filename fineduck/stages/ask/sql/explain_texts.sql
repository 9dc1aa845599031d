select text, coalesce(edited_text, text) as final_text from documents
where doc_key = getvariable('key')::uuid
