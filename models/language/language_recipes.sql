with

repairs as (
    select list(editor order by repair_order) as names from {{ source('workspace', 'editors') }}
    where repair_order is not null
)

select
    choices.language,
    choices.recipe,
    languages.tokenizer,
    languages.is_crawled,
    choices.rehydrates,
    choices.dedup_scope,
    -- Every recipe starts with the stages `url` and `language`. Rights and pornography go between them, and
    -- the repairs follow.
    choices.stages[:1]
    || if(list_has_any(map_keys(choices.improvements), ['opted_out', 'no_open_licence']), ['rights'], [])
    || ['adult_content']
    || choices.stages[2:2]
    || if(list_has_any(map_keys(choices.improvements), repairs.names), repairs.names, [])
    || choices.stages[3:] as stages,
    case
        when choices.stages[3] = 'dedup' then 'early'
        when list_contains(choices.stages, 'dedup') then 'late'
    end as dedup_timing,
    choices.improvements['duplicate_check'] as least_similarity
from {{ ref('int_recipe_choices') }} as choices
inner join {{ source('workspace', 'languages') }} as languages on choices.language = languages.language
cross join repairs
