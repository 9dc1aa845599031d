with

adapted as (
    select * from {{ ref('rules') }}
    where
        rule_group <> 'language'
        and rule in (
            select rule from {{ ref('recipe_rules') }}
            where treatment = 'adapt'
        )
)

select
    adapted.rule,
    corpus,
    statistics.sample_size,
    round(statistics.mean, 5) as mean,
    round(statistics.deviation, 5) as deviation,
    round(statistics.median, 5) as median,
    -- A share of zero would put a quantile at the sample's single most extreme document.
    greatest(
        round({{ share_failing('samples.sorted_values', 'adapted.direction', 'adapted.english_threshold') }}, 5),
        0.0001
    ) as removed_share
from {{ ref('metric_statistics') }} as statistics
inner join {{ ref('int_metric_samples') }} as samples using (language, corpus, metric)
inner join adapted using (metric)
where language = 'eng_Latn'
