{{ config(materialized='view') }}

with

counted as (
    select draws.*, counts.is_overlapping, if(counts.is_overlapping, 0, counts.tokens) as tokens
    from {{ ref('int_variant_draws') }} as draws
    inner join {{ source('workspace', 'token_counts') }} as counts using (doc_key, final_hash)
),

running as (
    select *, sum(tokens) over (order by place) - tokens as tokens_before from counted
)

select
    doc_key,
    language,
    is_edited,
    final_hash,
    place,
    is_overlapping,
    least(tokens, getvariable('budget') - tokens_before)::bigint as token_count
from running
where tokens_before < getvariable('budget')
