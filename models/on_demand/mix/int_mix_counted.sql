{{ config(materialized='view') }}

select
    draws.doc_key,
    draws.language,
    draws.final_hash,
    draws.bytes,
    draws.place,
    if(validation.finished_hash is null and counts.is_overlapping is not true, counts.tokens, 0) as tokens
from {{ ref('int_mix_draws') }} as draws
inner join {{ source('workspace', 'mix_reaches') }} as reaches on draws.language = reaches.language
left join {{ source('workspace', 'token_counts') }} as counts
    on draws.doc_key = counts.doc_key and draws.final_hash = counts.final_hash
left join {{ ref('int_mix_validation') }} as validation on counts.finished_hash = validation.finished_hash
where draws.bytes_before < reaches.reach
