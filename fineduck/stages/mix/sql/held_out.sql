-- The texts of `--held-out` as the rows of `int_mix_validation`: each distinct one, in their order.
with

distinct_texts as (
    select doc_key, language, final_hash, position, counts.finished_hash, counts.tokens
    from held_out
    inner join workspace.token_counts as counts using (doc_key, final_hash)
    qualify row_number() over (partition by counts.finished_hash order by position) = 1
)

select
    * exclude (position),
    null::ubigint as split_hash,
    (sum(tokens) over (order by position) - tokens)::bigint as tokens_before
from distinct_texts
