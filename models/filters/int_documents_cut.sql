{{ config(materialized='view') }}

-- Decontamination and the Edu cut are a view over the decided documents, so that weights, split and
-- clusters cannot depend on them.
with

decided as not materialized (
    select * from {{ ref('int_documents_decided') }}
),

rules as (
    select steps.language, steps.stage, steps.step_order, steps.metric, steps.direction, thresholds.* exclude (language)
    from {{ ref('recipe_steps') }} as steps
    inner join {{ ref('thresholds') }} as thresholds
        on steps.language = thresholds.language and steps.step = thresholds.rule
    where thresholds.threshold is not null
),

overlapping as (
    select shared.doc_key, list(rules.rule order by rules.step_order) as failed_rules
    from ({{ shared_ngrams(ref('benchmark_overlaps')) }}) as shared
    inner join rules on shared.language = rules.language
    where rules.stage = 'decontamination' and shared.shared_ngrams > rules.threshold
    group by shared.doc_key
),

cuts as (
    select
        language,
        list(struct_pack(rule, metric, direction, threshold) order by step_order) as rules
    from rules
    where stage = 'edu'
    group by language
),

candidates as (
    select doc_key, language, scores.score, scores.int_score
    from decided
    semi join cuts using (language)
    anti join overlapping using (doc_key)
    left join {{ ref('edu_scores') }} as scores using (doc_key, language)
    where decided.filter_reason is null
),

ranked as (
    select
        *,
        row_number() over (partition by language order by score desc nulls last, doc_key asc) as place,
        if(score is null, null, place / count(score) over (partition by language)) as score_rank
    from candidates
),

judged as (
    select
        ranked.doc_key,
        ranked.score_rank,
        {{ failed_cuts('cuts.rules', 'ranked') }} as failed_cuts,
        if(ranked.score is null, 'not_scored', failed_cuts[1]) as reason
    from ranked
    inner join cuts on ranked.language = cuts.language
)

select
    decided.* replace (coalesce(decided.filter_reason, overlapping.failed_rules[1], judged.reason) as filter_reason),
    coalesce(overlapping.failed_rules, judged.failed_cuts) as failed_cuts,
    judged.score_rank
from decided
left join overlapping on decided.doc_key = overlapping.doc_key
left join judged on decided.doc_key = judged.doc_key
