{{ config(materialized='view') }}

with

-- The formula is for shares of right answers, so bits per byte stands apart.
tasks as (
    select ablation, task, category, baseline, count(*) over (partition by ablation) as selected
    from {{ ref('ablation_tasks') }}
    where is_selected and higher_is_better
),

categories as (
    select
        ablation,
        scores.language,
        scores.model,
        scores.seed,
        scores.step,
        tasks.selected,
        count(*) as scored,
        avg(greatest(0, (scores.score - tasks.baseline) / (1 - tasks.baseline))) as score
    from {{ ref('ablation_scores') }} as scores
    inner join tasks using (ablation, task)
    group by ablation, scores.language, scores.model, scores.seed, scores.step, tasks.selected, tasks.category
)

select ablation, language, model, seed, step, round(avg(score), 12) as score
from categories
group by ablation, language, model, seed, step, selected
-- A mean over fewer tasks could not be compared with the others.
having sum(scored) = selected
