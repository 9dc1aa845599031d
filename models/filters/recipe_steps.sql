with

-- A scorer's cuts are off until a threshold is given. A scorer that can rescue is a stage only where it has a model.
scorer_stages as (
    select recipes.language, list(scorers.scorer order by scorers.place) as names
    from {{ ref('language_recipes') }} as recipes
    cross join {{ source('workspace', 'scorers') }} as scorers
    left join {{ source('workspace', 'rescuers') }} as rescuers
        on recipes.language = rescuers.language and scorers.scorer = rescuers.scorer
    where scorers.rescue_rule is null or rescuers.scorer is not null
    group by recipes.language
),

recipes as (
    select
        language,
        recipes.recipe,
        recipes.stages,
        if(language in (select language from {{ ref('int_documents_labelled') }}), ['review'], [])
        || if(exists (select 1 from {{ source('workspace', 'benchmarks') }}), ['decontamination'], [])
        || scorer_stages.names as last_stages
    from {{ ref('language_recipes') }} as recipes
    inner join scorer_stages using (language)
),

stages as (
    select
        language,
        recipe,
        unnest(stages || last_stages) as stage,
        generate_subscripts(stages || last_stages, 1) as stage_order,
        coalesce(list_position(stages, 'dedup'), len(stages) + 1) as dedup_order
    from recipes
),

-- A rule on a junk score stands down where the score cannot be trusted. `int_score_thresholds` decides on pornography.
out_of_reach as (
    select language, unnest(['gambling_score', 'machine_translated_score', 'junk_score']) as metric from recipes
    except
    select language, metric from ({{ scores_in_reach(ref('junk_reach')) }})
),

survivors as (
    select if(count(*) > 0, 'A preferred or earlier', 'An earlier') as who from {{ source('workspace', 'preferences') }}
),

-- Seeds and settings are loaded in the order in which they are written.
steps as (
    select rule as step, rule_group, row_number() over () as place, metric, direction, english_threshold, description
    from {{ ref('rules') }}
    union all by name
    select
        rule as step,
        'custom' as rule_group,
        row_number() over () as place,
        1 as english_threshold,
        condition as description
    from {{ source('workspace', 'user_rules') }}
    union all by name
    select *, true as is_built_in from (
        -- Versions of sqlfluff disagree on how to indent these.
        values  -- noqa: disable=LT02
        ('taken_down', 'url', -2, 'The page, or one that it is a copy of, was taken down.'),
        ('blocked_url', 'url', -1, 'The URL is on a blocklist or holds a banned word.'),
        ('opted_out', 'rights', -2, 'The page''s owner has opted out of its use for AI.'),
        ('no_open_licence', 'rights', -1, 'The document declares no open licence.'),
        ('no_language', 'language', -1, 'The text is in no known language; --learn-language adds one.'),
        ('tokenizer_error', 'language', 1000000, 'The tokenizer failed on the text.'),
        ('duplicate', 'dedup', -2, (select who from survivors) || ' document has nearly the same text.'),
        ('same_template', 'dedup', -1, 'The page is one of many made from one template, of which a few stay.'),
        ('dropped_by_reviewer', 'review', -2, 'A reviewer read the text, and dropped it.'),
        ('wrong_language_by_reviewer', 'review', -1, 'A reviewer read the text, and found it in another language.')
    ) as built_in (step, rule_group, place, description)  -- noqa: enable=LT02
    union all by name
    select
        unscored_reason as step,
        scorer as rule_group,
        -1 as place,
        unscored_description as description,
        true as is_built_in
    from {{ source('workspace', 'scorers') }}
    union all by name
    -- An editor with no rule removes no document, but needs a place among the steps.
    select editor as step, editor as rule_group, -1 as place, description, true as is_built_in
    from {{ source('workspace', 'editors') }}
    where editor not in (select rule_group from {{ ref('rules') }})
)

select
    stages.language,
    steps.step,
    -- Each of the user's own rules is a stage of the funnel.
    if(steps.rule_group = 'custom' and steps.metric is null, steps.step, stages.stage) as stage,
    row_number() over (
        partition by stages.language
        order by stages.stage_order, steps.metric is null and steps.rule_group = 'custom', steps.place
    ) as step_order,
    stages.stage_order < stages.dedup_order as precedes_dedup,
    steps.is_built_in is null as is_rule,
    steps.metric,
    steps.direction,
    case
        when out_of_reach.metric is not null then null
        when exceptions.treatment = 'fixed' then exceptions.threshold
        when exceptions.treatment = 'ease' then coalesce(exceptions.threshold, steps.english_threshold)
        else steps.english_threshold
    end as default_threshold,
    case
        when steps.metric is null then 'condition'
        when out_of_reach.metric is not null then 'out_of_reach'
        when exceptions.treatment = 'fixed' or steps.rule_group in ('prose', 'adult_content', 'junk_scores')
            then 'recipe'
        when default_threshold <> steps.english_threshold then 'recipe'
        else 'english'
    end as default_method,
    if(
        steps.step = 'duplicate' and map_contains(choices.improvements, 'duplicate_check'),
        'A better, preferred or earlier document has nearly the same text.',
        steps.description
    ) as description
from stages
inner join steps on stages.stage = steps.rule_group
left join {{ ref('recipe_rules') }} as exceptions
    on stages.recipe = exceptions.recipe and steps.step = exceptions.rule
left join out_of_reach on stages.language = out_of_reach.language and steps.metric = out_of_reach.metric
inner join {{ ref('int_recipe_choices') }} as choices on stages.language = choices.language
where
    (stages.stage <> 'rights' and (steps.step <> 'same_template' or steps.is_built_in is null))
    or map_contains(choices.improvements, steps.step)
