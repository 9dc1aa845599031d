{{ config(materialized='view') }}

with

pairs as (
    select
        *,
        round(score - other_score, 6) as difference,
        round(difference - margin, 6) as low,
        round(difference + margin, 6) as high
    from {{ ref('int_ablation_intervals') }}
    where model <> other_model
),

gaps as (
    select *, unnest(['difference', 'low', 'high']) as kind, unnest([difference, low, high]) as gap from pairs
),

-- How far back along its curve is the better one as bad as the other? No curve is extended, and one
-- that has stopped falling, as it may with repeated text, puts no price on text.
sought as (
    select
        *,
        if(gap < 0, model, other_model) as better_model,
        if(gap < 0, characters, other_characters) as better_characters,
        if(gap < 0, score, other_score) + abs(gap) as sought_score
    from gaps
),

matched as (
    select
        sought.*,
        {{ fraction('sought.sought_score - segments.score', 'segments.slope') }}
        + ln(sought.better_characters / segments.step) as log_ratio
    from sought
    left join {{ ref('int_ablation_segments') }} as ends
        on
            sought.ablation = ends.ablation
            and sought.task = ends.task
            and sought.better_model = ends.model
            and sought.better_characters = ends.step
    left join {{ ref('int_ablation_segments') }} as segments
        on
            ends.is_falling
            and sought.ablation = segments.ablation
            and sought.task = segments.task
            and sought.better_model = segments.model
            and sought.better_characters >= segments.step
            and sought.sought_score <= segments.previous_score
    qualify
        row_number() over (
            partition by sought.ablation, sought.task, sought.comparison, sought.model, sought.other_model, sought.kind
            order by segments.step desc
        ) = 1
),

worths as (
    select *, round(if(gap = 0, 1, exp(-sign(gap) * log_ratio)), 4) as times from matched
)

select
    ablation,
    language,
    comparison,
    task,
    model,
    other_model,
    is_control,
    characters,
    other_characters,
    score,
    other_score,
    difference,
    low,
    high,
    any_value(times) filter (where kind = 'difference') as worth,
    any_value(times) filter (where kind = 'high') as worth_low,
    any_value(times) filter (where kind = 'low') as worth_high,
    case when high < 0 then 'better' when low > 0 then 'worse' else 'no clear difference' end as verdict
from worths
group by all
