{{ config(materialized='view') }}

select
    doc_key,
    language,
    language || if(kept, '', '_removed') as subset,
    if(kept, split, 'train') as split,
    if(getvariable('rehydrate')::boolean, coalesce(weight, 1), 1) as copies,
    -- A removed document is shown as it was extracted.
    kept as is_edited,
    minhash_cluster_size,
    weight,
    filter_reason
from {{ ref('verdicts') }}
where not is_withheld and (kept or getvariable('removed')::boolean)
