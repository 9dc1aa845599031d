-- One row per language and step, with its threshold and what it removed. `conditions` has the user's rules, masked.
with

-- A cut that keeps a top share is drawn on the histogram of scores, at the lowest score that is kept.
lowest_scores as (
    select language, scorer, min(value) as score
    from scores
    where doc_key in (select doc_key from verdicts where kept)
    group by all
),

joined as (
    select
        steps.*,
        thresholds.* exclude (language, rule),
        scorers.scorer is not null as is_ranked,
        scorers.metric as score_metric,
        coalesce(outcomes.documents, 0) as removed,
        steps.step in (select rescue_rule from workspace.scorers where rescue_rule is not null) as is_rescue
    from recipe_steps as steps
    left join thresholds on steps.language = thresholds.language and steps.step = thresholds.rule
    left join outcomes on steps.language = outcomes.language and steps.step = outcomes.filter_reason
    left join workspace.scorers as scorers on steps.metric = scorers.rank_metric
)

select
    joined.* replace (
        coalesce(conditions.description, joined.description) as description,
        if(joined.is_ranked, joined.score_metric, joined.metric) as metric,
        if(joined.is_ranked, 'below', joined.direction) as direction,
        if(joined.is_ranked, if(joined.threshold is null, null, lowest_scores.score), joined.threshold) as threshold
    ),
    joined.threshold as setting,
    if(joined.is_ranked, joined.threshold, null) as top_share
from joined
left join lowest_scores on joined.language = lowest_scores.language and joined.stage = lowest_scores.scorer
left join conditions on joined.step = conditions.step
