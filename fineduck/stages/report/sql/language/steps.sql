-- One row per language and rule. Its failures are counted over the same documents as its histogram.
with

ways as (
    select language, filter_reason, failed_rules, count(*) as documents from verdicts
    where len(failed_rules) > 0
    group by all
),

failures as (
    select ways.language, ways.filter_reason, ways.documents, unnest(ways.failed_rules) as step
    from ways
    left join steps on ways.language = steps.language and ways.filter_reason = steps.step
    where coalesce(steps.stage not in ('url', 'language', 'dedup'), true)
),

others as (
    select
        language,
        step,
        sum(documents) filter (where filter_reason <> step) as removed_otherwise,
        sum(documents) filter (where filter_reason is null) as spared
    from failures
    group by language, step
)

select
    language,
    step,
    steps.metric,
    steps.direction,
    steps.threshold,
    steps.is_ranked,
    steps.top_share,
    steps.method,
    steps.source,
    steps.sample_size,
    steps.is_rescue,
    steps.removed,
    coalesce(others.removed_otherwise, 0) as removed_otherwise,
    coalesce(others.spared, 0) as spared
from steps
left join others using (language, step)
where steps.is_rule
order by steps.step_order
