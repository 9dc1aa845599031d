-- One row per junk score that is high, that other documents have moved much, or that a rule removed the document by.
with

measured as (
    select language, site_of(url) as site, to_json(signals) as metrics from signals
    where doc_key = getvariable('key')::uuid
),

texts as (
    select text, edited_text from documents
    where doc_key = getvariable('key')::uuid
),

ruled as (
    select steps.metric from recipe_steps as steps
    inner join verdict on steps.language = verdict.language
    where steps.step = verdict.filter_reason or list_contains(verdict.failed_rules, steps.step)
)

select
    scores.scorer as score,
    scores.value as of_text,
    (measured.metrics ->> (scores.scorer || '_score'))::double as pooled,
    scores.model,
    sites.texts as site_texts,
    (to_json(sites) ->> scores.scorer)::bigint as site_flagged,
    if(scores.scorer = 'adult', texts.text, coalesce(texts.edited_text, texts.text)) as text
from scores
cross join measured
cross join texts
left join int_sites as sites on measured.language = sites.language and measured.site = sites.site
where
    scores.doc_key = getvariable('key')::uuid
    and scores.scorer not in (select scorer from workspace.scorers)
    and (
        greatest(scores.value, pooled) > 0.5
        or abs(pooled - scores.value) > 0.2
        or scores.scorer || '_score' in (select metric from ruled)
    )
order by pooled desc, score asc
