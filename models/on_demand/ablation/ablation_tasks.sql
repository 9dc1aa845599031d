{{ config(materialized='view') }}

with

tasks as (
    select distinct
        ablation,
        language,
        task,
        category,
        baseline,
        higher_is_better,
        coalesce(min_signal_to_noise, 20) as min_signal_to_noise
    from {{ source('workspace', 'ablation_scores') }}
),

-- Rounded, so that equal means tie whatever order they were summed in. `gain` rises as a model learns.
points as (
    select
        ablation,
        task,
        scores.model,
        scores.step,
        round(avg(scores.score), 12) as mean,
        if(count(*) > 1, round(stddev_pop(scores.score), 12), null) as deviation,
        if(any_value(tasks.higher_is_better), 1, -1) as direction,
        direction * mean as gain,
        direction * (mean - any_value(tasks.baseline)) as margin
    from {{ ref('ablation_scores') }} as scores
    inner join tasks using (ablation, task)
    group by ablation, task, scores.model, scores.step
),

-- Tied scores share the mean of their ranks, as in Spearman's coefficient.
ranked as (
    select
        *,
        row_number() over (partition by ablation, task, model order by step desc) as steps_from_end,
        rank() over (partition by ablation, task, model order by gain)
        + (count(*) over (partition by ablation, task, model, gain) - 1) / 2 as gain_rank
    from points
),

correlations as (
    select
        ablation,
        task,
        -- A score that never moves has no correlation, and shows no learning.
        case
            when count(*) = 1 then null
            when min(gain) = max(gain) then 0
            else corr(-steps_from_end, gain_rank)
        end as spearman
    from ranked
    group by ablation, task, model
),

trends as (
    select ablation, task, avg(spearman) as monotonicity from correlations
    group by ablation, task
),

noise as (
    select
        ablation,
        task,
        -- Seeds that agree by chance at one step would make the whole mean infinite.
        if(max(deviation) = 0, 'inf'::double, avg({{ fraction('mean', 'deviation') }})) as signal_to_noise,
        max(margin) filter (where steps_from_end = 1) as best_margin,
        avg(deviation) filter (where steps_from_end <= 5) as late_deviation
    from ranked
    group by ablation, task
),

late_points as (
    select ablation, task, model, gain, dense_rank() over (partition by ablation, task order by step) as place
    from (
        select * from points
        qualify 2 * step >= max(step) over (partition by ablation, task)
    )
),

orders as (
    select ablation, task, place, one.model, other.model as other_model, sign(one.gain - other.gain) as side
    from late_points as one
    inner join late_points as other using (ablation, task, place)
    where one.model < other.model
),

-- Kendall's tau-a: a pair that ties at either step counts as neither for nor against.
taus as (
    select ablation, task, avg(earlier.side * later.side) as tau
    from orders as earlier
    inner join orders as later using (ablation, task, model, other_model)
    where later.place = earlier.place + 1
    group by ablation, task, earlier.place
),

consistencies as (
    select ablation, task, avg(tau) as ordering_consistency from taus
    group by ablation, task
),

criteria as (
    select
        tasks.*,
        noise.late_deviation,
        round(trends.monotonicity, 8) as monotonicity,
        round(noise.signal_to_noise, 8) as signal_to_noise,
        round(if(noise.best_margin = 0, 0, noise.best_margin / noise.late_deviation), 8) as non_randomness,
        round(consistencies.ordering_consistency, 8) as ordering_consistency
    from tasks
    inner join trends using (ablation, task)
    inner join noise using (ablation, task)
    left join consistencies using (ablation, task)
),

judged as (
    select
        *,
        list_filter([
            if(monotonicity is null, 'one_step', null),
            if(late_deviation is null, 'one_seed', null),
            if(baseline is null, 'no_baseline', null),
            if(monotonicity < 0.5, 'monotonicity', null),
            if(signal_to_noise < min_signal_to_noise, 'signal_to_noise', null),
            if(non_randomness < 3, 'non_randomness', null)
        ], lambda reason: reason is not null) as rejected_for
    from criteria
)

select
    ablation,
    language,
    task,
    category,
    baseline,
    higher_is_better,
    monotonicity,
    signal_to_noise,
    non_randomness,
    ordering_consistency,
    len(rejected_for) = 0 as is_selected,
    rejected_for
from judged
