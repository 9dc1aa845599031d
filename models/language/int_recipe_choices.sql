-- Ingest runs this model before dbt starts, to learn how to measure each language. So it may read only seeds and
-- the two sources of settings.
with

chosen as (
    select
        settings.language,
        coalesce(settings.language_recipe, substitutes.substitute, settings.workspace_recipe) as recipe,
        settings.dedup_scope
    from {{ source('workspace', 'recipe_settings') }} as settings
    left join {{ ref('recipe_substitutes') }} as substitutes
        on settings.workspace_recipe = substitutes.recipe and settings.language = substitutes.language
),

switches as (
    select
        chosen.language,
        known.improvement,
        given.improvement is not null as is_overridden,
        case
            when is_overridden then given.threshold
            -- Opt-outs are honoured under every recipe, whichever recipes a workspace's copy of the seed lists.
            when known.improvement = 'opted_out' then known.threshold
            when list_contains(regexp_extract_all(known.recipes, '\S+'), chosen.recipe) then known.threshold
        end as value
    from chosen
    cross join {{ ref('improvements') }} as known
    left join {{ source('workspace', 'improvement_settings') }} as given
        on chosen.language = given.language and known.improvement = given.improvement
),

switched_on as (
    select
        language,
        map(list(improvement order by improvement), list(value order by improvement)) as improvements,
        list(improvement order by improvement) filter (where is_overridden) as overridden
    from switches
    where value is not null
    group by language
)

select
    chosen.language,
    chosen.recipe,
    recipes.rehydrates,
    coalesce(chosen.dedup_scope, recipes.dedup_scope) as dedup_scope,
    regexp_extract_all(recipes.stages, '\S+') as stages,
    coalesce(switched_on.improvements, map([], [])) as improvements,
    coalesce(switched_on.overridden, []) as overridden
from chosen
inner join {{ ref('recipes') }} as recipes on chosen.recipe = recipes.recipe
left join switched_on on chosen.language = switched_on.language
