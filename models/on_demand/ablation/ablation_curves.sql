{{ config(materialized='view') }}

with

scores as (
    select ablation, language, task, model, step, score from {{ ref('ablation_scores') }}
    union all
    select ablation, language, 'aggregate', model, step, score from {{ ref('ablation_aggregates') }}
)

select
    ablation,
    language,
    task,
    model,
    step,
    count(*) as seeds,
    round(avg(score), 12) as mean,
    round(stddev_samp(score), 12) as deviation,
    min(score) as lowest,
    max(score) as highest
from scores
group by ablation, language, task, model, step
