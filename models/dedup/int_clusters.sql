{{ config(materialized='view') }}

with

first_clusters as (
    select * from {{ ref('int_early_clusters') }}
    union all
    select * from {{ ref('int_late_clusters') }}
),

clusters as (
    select * from first_clusters
    anti join {{ ref('int_reclustered') }} using (scope, doc_key)
    union all
    select * from {{ ref('int_reclustered') }}
)

select
    clusters.*,
    clusters.scope = recipes.dedup_scope as is_chosen_scope
from clusters
inner join {{ ref('language_recipes') }} as recipes on clusters.language = recipes.language
