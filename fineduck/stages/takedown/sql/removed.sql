select taken.takedown, doc_key::varchar as doc_key, documents.id, documents.url, taken.language, taken.is_copy
from taken_down_documents as taken
inner join stg_documents as documents using (doc_key)
order by taken.takedown, taken.is_copy, documents.url, doc_key
