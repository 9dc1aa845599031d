-- Results are read from the verdict, never worked out again from the values.
with

measured as (
    select to_json(signals) as metrics from signals
    where doc_key = getvariable('key')::uuid
),

steps as (
    select
        steps.*,
        steps.step = verdict.filter_reason as is_reason,
        verdict.rescued_by,
        coalesce(verdict.label = 'keep', false) as is_vouched_for,
        scorers.scorer is not null as is_cut,
        steps.step = scorers.rescue_rule as is_rescue,
        list_contains(verdict.failed_rules, steps.step) as is_failed,
        steps.step_order > min(steps.step_order) filter (where steps.step = verdict.filter_reason) over ()
            as is_after_removal,
        bool_or(is_reason and is_failed and not is_cut) over () as needs_rescue,
        min(steps.stage) filter (where steps.step = verdict.filter_reason) over () as removed_in,
        coalesce(measured.metrics ->> steps.metric, to_json(verdict) ->> steps.metric)::double as value
    from recipe_steps as steps
    inner join verdict on steps.language = verdict.language
    left join workspace.scorers as scorers on steps.stage = scorers.scorer
    cross join measured
)

select
    steps.step,
    steps.stage,
    case
        when steps.is_reason then 'removed'
        when steps.step = steps.rescued_by then 'rescues'
        when steps.is_failed and steps.rescued_by is not null and not steps.is_cut then 'overruled'
        when steps.is_failed then 'fails'
        when steps.is_rule and thresholds.threshold is null then 'off'
        -- A `keep` label exempts the document from these steps, so the verdict records no result for them.
        when steps.is_vouched_for and steps.step = 'language_score' and steps.value < thresholds.threshold
            then 'overruled'
        when steps.is_vouched_for and steps.is_cut then 'not_reached'
        when steps.is_rescue then if(steps.value < thresholds.threshold and steps.needs_rescue, 'fails', 'not_reached')
        -- Only quality rules are tried on a document that is already removed.
        when steps.is_after_removal and (not steps.is_rule or steps.stage in ('adult_content', 'language'))
            then 'not_reached'
        when
            steps.is_cut
            and steps.removed_in in (select scorer from workspace.scorers where rescue_rule is not null)
            and steps.stage <> steps.removed_in
            then 'not_reached'
        when steps.is_cut and steps.removed_in not in (select scorer from workspace.scorers) then 'not_reached'
        when steps.metric is not null and steps.value is null then 'not_measured'
        else 'passes'
    end as result,
    steps.metric,
    steps.value,
    steps.direction,
    if(steps.metric is null, null, thresholds.threshold) as threshold,
    thresholds.method,
    thresholds.source,
    thresholds.sample_size,
    steps.description
from steps
left join thresholds on steps.language = thresholds.language and steps.step = thresholds.rule
order by steps.step_order
