with

staged as (
    select
        languages.language,
        languages.recipe,
        languages.tokenizer,
        languages.is_crawled,
        recipes.rehydrates,
        coalesce(languages.dedup_scope, recipes.dedup_scope) as dedup_scope,
        regexp_extract_all(recipes.stages, '\S+') as stages
    from {{ source('workspace', 'languages') }} as languages
    inner join {{ ref('recipes') }} as recipes on languages.recipe = recipes.recipe
)

select
    *,
    case
        when stages[3] = 'dedup' then 'early'
        when list_contains(stages, 'dedup') then 'late'
    end as dedup_timing
from staged
