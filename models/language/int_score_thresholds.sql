with

defaults as (
    select
        recipes.language,
        exceptions.treatment,
        exceptions.threshold as most,
        if(exceptions.treatment = 'fixed', exceptions.threshold, rules.english_threshold) as threshold
    from {{ ref('language_recipes') }} as recipes
    inner join {{ ref('rules') }} as rules on rules.rule = 'language_score'
    left join {{ ref('recipe_rules') }} as exceptions
        on recipes.recipe = exceptions.recipe and rules.rule = exceptions.rule
),

scores as (
    select
        language,
        count(*) as sample_size,
        least(greatest(median(language_score) - stddev_pop(language_score), 0.3), 0.9) as formula,
        -- A few documents say little about the spread, so the English threshold counts as 20 of them.
        least(1, count(*) / (count(*) + 20) + count(*) / 20000) as trust
    from {{ ref('stg_documents') }}
    group by language
),

-- Where the model does not know a language, only a page that is full of other languages' worst words is removed.
adult_defaults as (
    select
        recipes.language,
        rules.rule,
        if(reach.metric is null, greatest(rules.english_threshold, 0.99), rules.english_threshold) as threshold,
        if(reach.metric is null, 'out_of_reach', 'recipe') as method
    from {{ ref('language_recipes') }} as recipes
    inner join {{ ref('rules') }} as rules on rules.rule = 'adult_content'
    left join ({{ scores_in_reach(ref('junk_reach')) }}) as reach
        on recipes.language = reach.language and rules.metric = reach.metric
),

options as (
    select language, rule, threshold, source as method, source, 0 as sample_size
    from {{ source('workspace', 'given_score_thresholds') }}
    union all
    select
        language,
        'language_score',
        least(
            round(scores.trust * scores.formula + (1 - scores.trust) * coalesce(defaults.threshold, 0), 3),
            defaults.most
        ),
        'median_minus_deviation',
        'crawl',
        scores.sample_size
    from scores
    inner join defaults using (language)
    where defaults.treatment = 'adapt'
    union all
    select language, 'language_score', threshold, if(treatment = 'fixed', 'recipe', 'english'), 'default', 0
    from defaults
    union all
    select *, 'default', 0 from adult_defaults
)

select * from options
qualify row_number() over (partition by language, rule order by {{ precedence('source') }}) = 1
