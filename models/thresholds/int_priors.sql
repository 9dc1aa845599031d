with

adapted as (
    select * from ({{ adapted_rules(ref('language_recipes'), ref('recipe_rules'), ref('rules')) }})
    where rule in (select rule from {{ ref('english_anchors') }})
),

-- A median is reliable in a sample far too small for a tail quantile. The crawl's is preferred: the rules apply to it.
medians as (
    select statistics.*
    from {{ ref('metric_statistics') }} as statistics
    left join {{ ref('reference_corpora') }} as checked on statistics.language = checked.language
    where
        (statistics.corpus = 'crawl' or checked.status = 'usable')
        -- In documents of one line, a share of lines is 0 or 1, so its median is arbitrary.
        and not (
            statistics.telling_documents < statistics.sample_size / 3
            and statistics.median = 0
            and statistics.mean > 0.25
        )
    qualify row_number() over (
        partition by statistics.language, statistics.metric order by statistics.corpus = 'crawl' desc
    ) = 1
),

scaled as (
    select
        adapted.*,
        medians.corpus,
        medians.sample_size,
        adapted.english_threshold * {{ fraction('medians.median', 'anchors.median') }} as in_proportion
    from adapted
    left join medians on adapted.language = medians.language and adapted.metric = medians.metric
    left join {{ ref('english_anchors') }} as anchors
        on adapted.rule = anchors.rule and medians.corpus = anchors.corpus
),

chosen as (
    select
        *,
        coalesce(
            case
                when scaling = 'proportional' then in_proportion
                when scaling = 'lenient' and direction = 'below' then least(in_proportion, english_threshold)
                when scaling = 'lenient' then greatest(in_proportion, english_threshold)
            end,
            english_threshold
        ) as value
    from scaled
)

select
    language,
    rule,
    rule_group,
    metric,
    direction,
    english_threshold,
    value as fallback,
    if(value = english_threshold, 'english', 'median_ratio') as method,
    if(value = english_threshold, 'default', corpus) as source,
    if(value = english_threshold, 0, sample_size) as sample_size
from chosen
