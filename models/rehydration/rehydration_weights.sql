with

points as (
    select
        rates.*,
        if(recipes.rehydrates, settings.max_weight, 1) as max_weight,
        min(rates.removal_rate) over (partition by rates.language) as lowest_rate
    from {{ ref('removal_rates') }} as rates
    inner join {{ ref('language_recipes') }} as recipes on rates.language = recipes.language
    cross join {{ source('workspace', 'weight_settings') }} as settings
),

interpolated as (
    select
        language,
        min_cluster_size,
        case
            when removal_rate >= overall_removal_rate then 1
            else 1 + (max_weight - 1) * (overall_removal_rate - removal_rate) / (overall_removal_rate - lowest_rate)
        end as weight
    from points
),

smoothed as (
    select
        language,
        min_cluster_size,
        round_even(
            round(if(count(*) over around = 5, avg(weight) over around, weight), 9), 0
        )::bigint as smooth_weight,
        row_number() over (partition by language order by min_cluster_size) = 1 as is_first
    from interpolated
    window around as (partition by language order by min_cluster_size rows between 2 preceding and 2 following)
),

steps as (
    select
        language,
        if(is_first, 1, smoothed.min_cluster_size) as min_cluster_size,
        smooth_weight as weight
    from smoothed
    qualify
        smooth_weight
        is distinct from lag(smooth_weight) over (partition by language order by smoothed.min_cluster_size)
),

options as (
    select *, 'frozen' as source from {{ source('workspace', 'frozen_weights') }}
    union all
    select *, 'crawl' from steps
)

select * from options
qualify rank() over (partition by language order by {{ precedence('source') }}) = 1
