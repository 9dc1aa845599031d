{{ config(materialized='view') }}

with

clusters as (
    select * from {{ ref('int_early_clusters') }}
    union all
    select * from {{ ref('int_late_clusters') }}
)

select
    clusters.*,
    clusters.scope = recipes.dedup_scope as is_chosen_scope
from clusters
inner join {{ ref('language_recipes') }} as recipes on clusters.language = recipes.language
