{{ config(materialized='view') }}

with

intervals as (
    select * from {{ ref('int_ablation_intervals') }}
    where comparison = 'equal_size'
),

curves as (
    select
        *,
        count(distinct model) over (partition by ablation, task) as models,
        count(*) over (partition by ablation, task, step) as models_at_step
    from {{ ref('ablation_curves') }} as points
    anti join intervals on points.ablation = intervals.ablation and points.step > intervals.characters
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

margins as (
    select ablation, task, deviation * {{ students_t('freedom') }} as margin from spreads
),

-- A count model's samples may overlap or be equal, so its noise does not come from its seeds.
pairs as (
    select
        one.*,
        other.model as other_model,
        other.gain - one.gain as gap,
        coalesce(intervals.margin, margins.margin * sqrt(1 / one.seeds + 1 / other.seeds)) as noise,
        row_number() over (
            partition by one.ablation, one.task, one.model order by other.gain desc, other.model asc
        ) as place
    from finals as one
    inner join finals as other using (ablation, task)
    inner join margins using (ablation, task)
    left join intervals
        on
            one.ablation = intervals.ablation
            and one.task = intervals.task
            and one.model = intervals.model
            and other.model = intervals.other_model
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
