with

-- A document that the edits have emptied cannot be rescued.
documents as not materialized (
    select doc_key, language, final_hash from {{ ref('stg_documents') }}
    where exported_words > 0 or words = 0
),

failures as not materialized (
    select doc_key, failed_rules from {{ ref('int_rule_failures') }}
),

limits as (
    select thresholds.language, thresholds.rule, thresholds.threshold, scorers.scorer
    from {{ ref('thresholds') }} as thresholds
    inner join {{ source('workspace', 'scorers') }} as scorers on thresholds.rule = scorers.rescue_rule
),

conditions as (
    select coalesce(list(rule), []) as names from {{ source('workspace', 'user_rules') }}
),

by_scores as (
    select scores.doc_key, limits.rule as rescued_by
    from {{ source('workspace', 'early_scores') }} as scores
    inner join limits using (language, scorer)
    inner join documents on scores.doc_key = documents.doc_key and scores.text_hash = documents.final_hash
    inner join failures on scores.doc_key = failures.doc_key
    cross join conditions
    -- A score never overrules one of the user's own conditions.
    where scores.value >= limits.threshold and not list_has_any(failures.failed_rules, conditions.names)
),

by_reviewers as (
    select doc_key, 'reviewer' as rescued_by from {{ ref('int_documents_labelled') }}
    where label = 'keep' and doc_key in (select doc_key from failures)
),

rescues as (
    select * from by_reviewers
    union all
    select * from by_scores
    where doc_key not in (select doc_key from by_reviewers)
)

select doc_key, documents.language, min(rescues.rescued_by) as rescued_by
from rescues
inner join documents using (doc_key)
group by doc_key, documents.language
