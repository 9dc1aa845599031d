with

steps as (
    select * from {{ ref('recipe_steps') }}
    where is_rule and step <> 'language_score'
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

chosen as (
    select options.* exclude (rank)
    from options
    semi join steps on options.language = steps.language and options.rule = steps.step
    qualify row_number() over (partition by options.language, options.rule order by options.rank) = 1
)

select * from chosen
union all
select * from {{ ref('int_score_thresholds') }}
