-- One row per language and rule: the values that its slider stops at, and how many more documents
-- each would keep, going by the sample.
with

rules as (
    select
        steps.*,
        if(steps.direction = 'below', 1, -1) as side,
        scorers.scorer is not null as is_score_cut,
        bool_or(is_score_cut and steps.setting is not null) over own_language as has_score_cut,
        bool_or(steps.stage = 'tuned' and steps.setting is not null) over own_language as is_tuned,
        bool_or(steps.stage = 'review') over own_language as is_reviewed
    from steps
    left join workspace.scorers as scorers on steps.stage = scorers.scorer
    window own_language as (partition by steps.language)
    qualify steps.is_rule
),

samples as (
    select language, count(*) as documents, count(*) filter (where filter_reason is null) as kept
    from sampled
    group by language
),

scales as (
    select language, samples.documents, samples.kept, count(*) / samples.documents as scale
    from samples
    inner join verdicts using (language)
    where not verdicts.is_withheld
    group by language, samples.documents, samples.kept
),

sole_failures as (
    select language, filter_reason as step, count(*) as documents from sampled
    where has_one_obstacle
    group by all
),

-- Multiplied by `side`, every rule is a minimum: a value passes each bound that is not above it.
bounds as (
    select language, step, stops.stop, rules.side * stops.stop as bound
    from stops
    inner join rules using (language, step)
),

-- Only a document that is kept, or that this rule alone removes, can change sides.
at_stake as not materialized (
    select language, rules.step, rules.side * readings.value as signed, readings.filter_reason is null as is_kept
    from rules
    inner join readings using (language, metric)
    where
        (readings.filter_reason = rules.step and readings.has_one_obstacle)
        or (
            readings.filter_reason is null
            -- A rescued document would be rescued from this rule too.
            and (rules.is_score_cut or len(readings.failed_steps) = 0)
            and coalesce(rules.side * readings.value >= rules.side * rules.threshold, true)
        )
),

last_passed as (
    select at_stake.language, at_stake.step, bounds.bound, count(*) as documents, count_if(at_stake.is_kept) as kept
    from at_stake
    asof left join bounds
        on at_stake.language = bounds.language and at_stake.step = bounds.step and at_stake.signed >= bounds.bound
    group by all
),

kept_now as (
    select language, step, sum(kept) as documents from last_passed
    group by all
),

tried as (
    select
        language,
        step,
        bounds.stop,
        sum(coalesce(last_passed.documents, 0)) over (partition by language, step order by bound desc) as passing,
        case
            when bounds.stop = rules.setting then 0
            when rules.is_ranked
                then floor(bounds.stop * (scales.kept + coalesce(sole_failures.documents, 0))) - scales.kept
            else passing - coalesce(kept_now.documents, 0)
        end as gain
    from bounds
    inner join rules using (language, step)
    inner join scales using (language)
    left join sole_failures using (language, step)
    left join kept_now using (language, step)
    left join last_passed using (language, step, bound)
),

curves as (
    select
        language,
        step,
        list(tried.stop order by tried.stop) as stops,
        list(round(tried.gain * scales.scale)::bigint order by tried.stop) as gains
    from tried
    inner join scales using (language)
    group by all
)

select
    language,
    step,
    curves.stops,
    curves.gains,
    round(coalesce(sole_failures.documents, 0) * scales.scale)::bigint as gain_when_off,
    if(scales.scale > 1, scales.documents, null) as sampled_documents,
    -- The later step, if any, that may change the outcome in a way that only what-if can predict.
    case
        when rules.is_rescue then 'tuned'
        when rules.is_tuned and not rules.is_score_cut and rules.metric <> 'language_score' then 'tuned'
        when rules.precedes_dedup then 'dedup'
        when rules.is_score_cut or rules.has_score_cut then 'scores'
        when rules.is_reviewed then 'review'
    end as unknown
from rules
inner join scales using (language)
left join sole_failures using (language, step)
left join curves using (language, step)
order by rules.step_order
