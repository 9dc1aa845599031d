-- Each pair with what its file says, now or in an earlier scan. An allowed page has no quote and no cause.
with

quoted as (
    select pairs.* exclude (quote), coalesce(pairs.quote, objections.quote) as quote
    from pairs
    left join objections on pairs.question = objections.question
)

select
    shard,
    doc_key,
    site,
    kind,
    body_hash,
    quote,
    file_url || coalesce(' of ' || strftime(file_date, '%Y-%m-%d'), '') || ' says ' || quote as cause
from quoted
order by shard
