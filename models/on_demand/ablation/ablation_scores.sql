{{ config(materialized='view') }}

select ablation, language, model, seed, step, task, score from {{ source('workspace', 'ablation_scores') }}
