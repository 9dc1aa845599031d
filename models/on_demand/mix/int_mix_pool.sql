{{ config(materialized='view') }}

with

kept as (
    select
        verdicts.doc_key,
        verdicts.language,
        verdicts.split,
        verdicts.split_hash,
        documents.final_hash,
        if(getvariable('rehydrate')::boolean, coalesce(verdicts.weight, 1), 1) as weight,
        documents.exported_bytes + 1 as bytes
    from {{ ref('verdicts') }} as verdicts
    inner join {{ as_exported(ref('stg_documents'), source('workspace', 'passage_keepers')) }} as documents
        on verdicts.doc_key = documents.doc_key
    where verdicts.kept and not verdicts.is_withheld
),

tested as (
    select final_hash from kept
    where split = 'test'
)

select kept.* exclude (split)
from kept
anti join tested on kept.final_hash = tested.final_hash
