with

improvements as (
    select
        language,
        any_value(threshold) filter (where improvement = 'duplicate_check') as least_similarity,
        bool_or(improvement in (select editor from {{ source('workspace', 'editors') }})) as has_repairs,
        bool_or(improvement in ('opted_out', 'no_open_licence')) as heeds_rights
    from {{ source('workspace', 'improvement_settings') }}
    group by language
),

repairs as (
    select list(editor order by repair_order) as names from {{ source('workspace', 'editors') }}
    where repair_order is not null
),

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
    staged.* replace (
        stages[:1] || if(heeds_rights, ['rights'], []) || stages[2:2]
        || if(has_repairs, repairs.names, []) || stages[3:] as stages
    ),
    case
        when staged.stages[3] = 'dedup' then 'early'
        when list_contains(staged.stages, 'dedup') then 'late'
    end as dedup_timing,
    improvements.least_similarity
from staged
cross join repairs
left join improvements on staged.language = improvements.language
