with

steps as (
    select * from {{ ref('recipe_steps') }}
    where is_rule and step not in ('language_score', 'adult_content')
),

options as (
    select language, rule, threshold, source as method, source, 0 as sample_size, {{ precedence('source') }} as rank
    from {{ source('workspace', 'given_thresholds') }}
    union all
    select *, {{ precedence("'reference'") }} from {{ ref('int_derived_thresholds') }}
    union all
    select language, step, default_threshold, default_method, 'default', 0, {{ precedence("'default'") }}
    from steps
),

chosen as materialized (
    select options.* exclude (rank)
    from options
    semi join steps on options.language = steps.language and options.rule = steps.step
    qualify row_number() over (partition by options.language, options.rule order by options.rank) = 1
),

-- A rule may be eased if the recipe allows it, the user asked for no English value, and nothing is published.
easable as (
    select chosen.*, steps.direction, if(steps.metric = 'fluency', 'prose_share', steps.metric) as metric
    from chosen
    inner join steps on chosen.language = steps.language and chosen.rule = steps.step
    inner join {{ ref('language_recipes') }} as recipes on chosen.language = recipes.language
    inner join {{ ref('recipe_rules') }} as exceptions
        on recipes.recipe = exceptions.recipe and chosen.rule = exceptions.rule
    where exceptions.treatment <> 'fixed' and chosen.method not in ('typical', 'stopwords', 'contamination')
    qualify
        not bool_or(chosen.source = 'published') over (partition by chosen.language)
        and chosen.source not in ('override', 'frozen')
        and steps.stage not in (select rule_group from {{ source('workspace', 'methods') }} where method = 'english')
),

eased as materialized (
    {{ eased_thresholds('easable', ref('int_metric_samples'), ref('reference_corpora'), ref('english_anchors')) }}
)

select * from chosen
anti join eased using (language, rule)
union all
select * from eased
union all
select * from {{ ref('int_score_thresholds') }}
