{{ config(materialized='view') }}

with

offered as (
    select * from {{ ref('int_mix_turns') }}
    where is_candidate and getvariable('wanted')::bigint > 0 and (is_first or bytes_before < getvariable('reach'))
),

-- Masking can make two texts equal.
distinct_texts as (
    select offered.*, counts.tokens, counts.finished_hash
    from offered
    inner join {{ source('workspace', 'token_counts') }} as counts using (doc_key, final_hash)
    qualify row_number() over (partition by counts.finished_hash order by offered.bytes_before) = 1
),

running as (
    select *, (sum(tokens) over (order by bytes_before) - tokens)::bigint as tokens_before from distinct_texts
)

select doc_key, language, final_hash, split_hash, finished_hash, tokens, tokens_before
from running
where is_first or tokens_before < getvariable('wanted')
