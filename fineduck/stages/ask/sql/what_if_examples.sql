with

texts as (
    select doc_key, id, url, text[:300] as excerpt from workspace.documents
    where doc_key in (select doc_key from chosen)
),

measured as (
    select doc_key, to_json(signals) as metrics from signals
    where doc_key in (select doc_key from chosen)
)

select
    chosen.change,
    chosen.doc_key::varchar as doc_key,
    texts.id,
    texts.url,
    chosen.language,
    chosen.rule,
    coalesce(
        measured.metrics ->> steps.metric,
        to_json(chosen.ranks_after) ->> steps.metric,
        to_json(chosen.ranks_before) ->> steps.metric
    )::double as value,
    texts.excerpt
from chosen
inner join texts on chosen.doc_key = texts.doc_key
inner join measured on chosen.doc_key = measured.doc_key
left join recipe_steps as steps on chosen.language = steps.language and chosen.rule = steps.step
order by chosen.change, chosen.doc_key
