{{ config(materialized='view') }}

select
    doc_key,
    documents.id,
    documents.text,
    documents.url,
    documents.date,
    documents.dump,
    documents.file_path,
    signals.language,
    signals.language_score,
    signals.top_langs,
    if(restored.doc_key is null, signals.edited_text, coalesce(signals.restored.text, signals.edited_text))
        as edited_text,
    documents.source,
    documents.position,
    documents.truncated
from {{ source('workspace', 'documents') }} as documents
inner join {{ source('workspace', 'signals') }} as signals using (doc_key)
left join (
    select distinct doc_key from {{ source('workspace', 'passage_keepers') }}
    where doc_key = kept_in
) as restored using (doc_key)
