select
    doc_key,
    signals.language,
    coalesce(signals.edited_text, documents.text) as text,
    coalesce(signals.edited_hash, signals.text_hash) as text_hash
from {{ source('workspace', 'documents') }} as documents
inner join {{ source('workspace', 'signals') }} as signals using (doc_key)
