{{ config(materialized='view') }}

-- Reviewers' drops, decontamination and the cuts by scores are a view over the decided documents, so that weights,
-- split and clusters cannot depend on them.
with

decided as not materialized (
    select * from {{ ref('int_documents_decided') }}
),

labelled as (
    select
        doc_key,
        case label when 'drop' then 'dropped_by_reviewer' when 'wrong_language' then 'wrong_language_by_reviewer' end
            as reason
    from (
        select doc_key, label from {{ ref('int_documents_labelled') }}
        union all
        select doc_key, label from {{ ref('int_dropped_copies') }}
    )
    where label <> 'not_sure'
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
        rules.language,
        scorers.scorer,
        scorers.place,
        scorers.unscored_reason,
        scorers.rescue_rule is not null as comes_first,
        list(struct_pack(rules.rule, rules.metric, rules.direction, rules.threshold) order by rules.step_order) as rules
    from rules
    inner join {{ source('workspace', 'scorers') }} as scorers on rules.stage = scorers.scorer
    where rules.rule is distinct from scorers.rescue_rule
    group by all
),

-- A scorer that can rescue replaces the quality rules, so the other scorers do not rank what it removes.
removed_first as (
    select scored.doc_key
    from (select doc_key, language, scorer, value, null::double as rank from {{ ref('scores') }}) as scored
    inner join cuts using (language, scorer)
    where cuts.comes_first and len({{ failed_cuts('cuts.rules', 'scored') }}) > 0
),

candidates as (
    select doc_key, language, scorer, scores.value
    from decided
    inner join cuts using (language)
    anti join overlapping using (doc_key)
    anti join labelled using (doc_key)
    left join {{ ref('scores') }} as scores using (doc_key, language, scorer)
    where decided.filter_reason is null and (cuts.comes_first or doc_key not in (select doc_key from removed_first))
),

ranked as (
    select
        *,
        row_number() over (partition by language, scorer order by value desc nulls last, doc_key asc) as place,
        if(value is null, null, place / count(value) over (partition by language, scorer)) as rank
    from candidates
),

tried as (
    select
        ranked.doc_key,
        ranked.rank,
        scorer,
        cuts.place,
        {{ failed_cuts('cuts.rules', 'ranked') }} as failed_cuts,
        if(ranked.value is null, cuts.unscored_reason, failed_cuts[1]) as reason
    from ranked
    inner join cuts using (language, scorer)
),

judged as (
    select
        doc_key,
        flatten(list(failed_cuts order by place)) as failed_cuts,
        arg_min(reason, place) as reason,
        {{ rank_columns() }}
    from tried
    group by doc_key
)

select
    decided.* replace (
        coalesce(decided.filter_reason, labelled.reason, overlapping.failed_rules[1], judged.reason) as filter_reason
    ),
    coalesce(overlapping.failed_rules, judged.failed_cuts) as failed_cuts,
    judged.* exclude (doc_key, failed_cuts, reason)
from decided
left join labelled on decided.doc_key = labelled.doc_key
left join overlapping on decided.doc_key = overlapping.doc_key
left join judged on decided.doc_key = judged.doc_key
