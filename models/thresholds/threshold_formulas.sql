-- The FineWeb2 paper's five ways to carry an English threshold over to a language, with nothing added.
with

-- A rule's metric in the language's sample, beside the same in English text of the same kind.
paired as materialized (
    select
        adapted.language,
        adapted.rule,
        adapted.direction,
        adapted.english_threshold,
        statistics.corpus,
        statistics.mean,
        statistics.deviation,
        statistics.median,
        samples.sorted_values,
        english.mean as english_mean,
        english.deviation as english_deviation,
        english.median as english_median,
        english.removed_share as english_removed_share
    from {{ ref('int_priors') }} as adapted
    inner join {{ ref('metric_statistics') }} as statistics using (language, metric)
    inner join {{ ref('int_metric_samples') }} as samples using (language, metric, corpus)
    inner join {{ ref('english_anchors') }} as english using (rule, corpus)
)

-- English: the threshold as it is.
select language, rule, corpus, 'english' as method, english_threshold as threshold, 1::double as tail_share
from paired

union all

-- MeanStd: as many deviations from the mean as in English.
select
    language,
    rule,
    corpus,
    'mean_std' as method,
    mean + deviation * {{ fraction('english_threshold - english_mean', 'english_deviation') }} as threshold,
    least(english_removed_share, 0.02) as tail_share
from paired

union all

-- Quantile: removes the share that the threshold removes in English.
select
    language,
    rule,
    corpus,
    'quantile' as method,
    {{ cut_removing('english_removed_share') }} as threshold,
    english_removed_share as tail_share
from paired

union all

-- 10Tail: removes the worst tenth.
select language, rule, corpus, 'ten_tail' as method, {{ cut_removing('0.1') }} as threshold, 0.1 as tail_share
from paired

union all

-- MedianRatio: in proportion to the median.
select
    language,
    rule,
    corpus,
    'median_ratio' as method,
    english_threshold * {{ fraction('median', 'english_median') }} as threshold,
    0.5 as tail_share
from paired
