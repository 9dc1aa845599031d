{{ config(materialized='view') }}

select
    ablation,
    task,
    model,
    step,
    mean as score,
    lag(step) over curve as previous_step,
    lag(mean) over curve as previous_score,
    (previous_score - mean) / ln(step / previous_step) as slope,
    -- 0.69 is just under ln(2).
    mean < min(mean) over (
        partition by ablation, task, model order by ln(step) range between unbounded preceding and 0.69 preceding
    ) as is_falling
from {{ ref('ablation_curves') }}
-- Scores from elsewhere may start at step 0, which has no logarithm.
where step > 0
window curve as (partition by ablation, task, model order by step)
