-- One row per sampled document and metric. Like thresholds, quality metrics leave out
-- duplicates and text that is not surely in the language. Scores leave out what no cut was tried on.
with

score_metrics as (
    select metric from steps
    where metric is not null and stage in (select scorer from workspace.scorers)
)

select doc_key, language, filter_reason, failed_steps, has_one_obstacle, metric, value
from sampled
unpivot (value for metric in (columns(lambda name: list_contains(getvariable('metrics'), name))))
where
    isfinite(value)
    and (is_distinct_and_identified or (metric = 'language_score' and filter_reason <> 'no_language'))
    and (reaches_scores or metric not in (select metric from score_metrics))
