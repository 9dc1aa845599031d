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
    mean < min(mean) over (
        partition by ablation, task, model order by step range between unbounded preceding and step // 2 preceding
    ) as is_falling
from {{ ref('ablation_curves') }}
window curve as (partition by ablation, task, model order by step)
