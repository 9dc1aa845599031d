with

-- A score holds only while the document has the text that was scored.
stored as materialized (
    select scores.doc_key, scores.language, scores.scorer, scores.value, scores.model
    from {{ source('workspace', 'scores') }} as scores
    semi join {{ ref('stg_documents') }} as documents
        on
            scores.doc_key = documents.doc_key
            and scores.language = documents.language
            and scores.text_hash = documents.final_hash
),

measured as (
    select
        doc_key,
        language,
        unnest(['adult', 'gambling', 'machine_translated', 'junk']) as scorer,
        unnest([adult_score, gambling_score, machine_translated_score, junk_score]) as value
    from {{ source('workspace', 'signals') }}
)

select doc_key, language, scorer, value, model from stored
union all
select doc_key, language, scorer, value, 'builtin'
from measured
anti join stored using (doc_key, scorer)
where value is not null
