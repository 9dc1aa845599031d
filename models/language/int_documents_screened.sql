select
    documents.doc_key,
    documents.language,
    documents.date,
    documents.dump,
    case
        when blocked.doc_key is not null then 'blocked_url'
        when labelled.label = 'keep' then null
        when documents.language[:3] in ('und', 'zxx') then 'no_language'
        when documents.language_score < thresholds.threshold then 'language_score'
        when documents.tokenizer_error is not null then 'tokenizer_error'
    end as reason
from {{ ref('stg_documents') }} as documents
left join {{ ref('blocked_documents') }} as blocked on documents.doc_key = blocked.doc_key
left join {{ ref('int_documents_labelled') }} as labelled on documents.doc_key = labelled.doc_key
left join {{ ref('int_score_thresholds') }} as thresholds on documents.language = thresholds.language
