-- One row per sampled document and metric. Like thresholds, quality metrics leave out
-- duplicates and text that is not surely in the language.
select doc_key, language, filter_reason, failed_steps, has_one_obstacle, metric, value
from sampled
unpivot (value for metric in (columns(lambda name: list_contains(getvariable('metrics'), name))))
where
    isfinite(value)
    and (is_distinct_and_identified or (metric = 'language_score' and filter_reason <> 'no_language'))
