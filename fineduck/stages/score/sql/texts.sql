select doc_key::varchar as doc_key, text_hash, text
from stg_texts
semi join pending using (doc_key, language)
