-- A score holds only while the document has the text that was scored.
select scores.doc_key, scores.language, scores.scorer, scores.value, scores.model
from {{ source('workspace', 'scores') }} as scores
semi join {{ ref('stg_documents') }} as documents
    on
        scores.doc_key = documents.doc_key
        and scores.language = documents.language
        and scores.text_hash = documents.final_hash
