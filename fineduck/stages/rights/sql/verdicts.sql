-- An allowed page has a row too, without a cause, so that the next scan need not ask again.
with

quoted as (
    select pairs.* exclude (quote), coalesce(pairs.quote, answers.quote) as quote
    from pairs
    left join answers on pairs.question = answers.question
)

select
    shard,
    doc_key,
    kind,
    body_hash,
    quote,
    getvariable('method') as method,
    file_url || coalesce(' of ' || strftime(file_date, '%Y-%m-%d'), '') || ' says ' || quote as cause
from quoted
order by shard, doc_key, kind
