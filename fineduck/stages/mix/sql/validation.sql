-- Whole documents from the `offered` ones: each language's first, then more until there are `wanted` tokens.
with

distinct_texts as (
    select offered.*, measured.tokens, measured.finished_hash
    from offered
    inner join measured using (doc_key, final_hash)
    qualify row_number() over (partition by measured.finished_hash order by offered.bytes_before) = 1
),

running as (
    select *, (sum(tokens) over (order by bytes_before) - tokens)::bigint as tokens_before from distinct_texts
)

select doc_key, language, final_hash, split_hash, finished_hash, tokens, tokens_before
from running
where is_first or tokens_before < getvariable('wanted')
