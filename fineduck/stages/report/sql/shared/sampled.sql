-- The documents behind histograms and examples, with every metric that a rule reads.
with

-- A key is a hash, so the lowest keys are a fair sample.
lowest_keys as (
    select unnest(min(doc_key, getvariable('sample_size'))) as doc_key
    from verdicts
    where not is_withheld
    group by language
),

chosen as (
    select
        doc_key,
        language,
        filter_reason,
        list_distinct(list_append(failed_rules, filter_reason)) as failed_steps
    from verdicts
    where doc_key in (select doc_key from lowest_keys)
),

later as (
    select
        language,
        step,
        stage,
        list(step) over (partition by language order by step_order desc) as this_and_later
    from steps
),

measured as (
    select doc_key, columns(lambda name: list_contains(getvariable('metrics'), name))::double
    from signals
)

select
    chosen.*,
    -- Whether only one step keeps it out. A rule that it failed before that step was overruled, and does not count.
    len(list_intersect(chosen.failed_steps, later.this_and_later)) = 1 as has_one_obstacle,
    coalesce(later.stage not in ('language', 'dedup'), true) as is_distinct_and_identified,
    coalesce(later.stage in (select scorer from workspace.scorers), true) as reaches_scores,
    measured.* exclude (doc_key)
from chosen
inner join measured on chosen.doc_key = measured.doc_key
left join later on chosen.language = later.language and chosen.filter_reason = later.step
