{{ config(materialized='view') }}

with

curves as (
    select
        *,
        count(distinct model) over (partition by ablation, task) as models,
        count(*) over (partition by ablation, task, step) as models_at_step
    from {{ ref('ablation_curves') }}
),

-- Models are compared after equal training: at the last step that all of them have.
finals as (
    select curves.*, if(tasks.higher_is_better is false, -1, 1) * curves.mean as gain
    from curves
    left join {{ ref('ablation_tasks') }} as tasks using (ablation, task)
    where curves.models_at_step = curves.models
    qualify curves.step = max(curves.step) over (partition by curves.ablation, curves.task)
),

-- Three seeds say little of one model's spread, so the variance is pooled over all models.
spreads as (
    select
        ablation,
        task,
        sum(seeds - 1)::bigint as freedom,
        sqrt({{ fraction('sum((seeds - 1) * deviation * deviation)', 'sum(seeds - 1)') }}) as deviation
    from finals
    group by ablation, task
),

-- Student's t at 95%, two-sided: a table, and past it the Cornish-Fisher series.
margins as (
    select
        ablation,
        task,
        deviation * coalesce(
            [12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.306, 2.2622, 2.2281][freedom],
            1.95996 + 2.3723 / freedom + 2.8225 / pow(freedom, 2) + 2.556 / pow(freedom, 3)
        ) as margin
    from spreads
),

pairs as (
    select
        one.*,
        other.model as other_model,
        other.gain - one.gain as gap,
        margins.margin * sqrt(1 / one.seeds + 1 / other.seeds) as noise,
        row_number() over (partition by ablation, task, one.model order by other.gain desc, other.model asc) as place
    from finals as one
    inner join finals as other using (ablation, task)
    inner join margins using (ablation, task)
)

select
    ablation,
    language,
    task,
    model,
    step,
    seeds,
    mean as score,
    deviation,
    1 + count(*) filter (where pairs.gap > 0) as rank,
    round(max(pairs.gap), 12) as gap,
    round(arg_min(pairs.noise, place), 12) as noise,
    case
        when count(pairs.noise) > 0
            then coalesce(
                list(other_model order by place) filter (where other_model <> model and abs(pairs.gap) <= pairs.noise),
                []
            )
    end as within_noise_of
from pairs
group by ablation, language, task, model, step, seeds, mean, deviation
