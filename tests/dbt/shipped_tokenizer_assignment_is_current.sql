{{ config(severity='warn') }}

-- A warning, since a workspace may override the seed on purpose.
with

derived as (
    select code, script, tokenizer, base_tokenizer from {{ ref('assigned_tokenizers') }}
),

shipped as (
    select * from {{ ref('tokenizer_assignment') }}
)

select * from (
    select * from derived
    union all
    select * from shipped
)
group by code, script, tokenizer, base_tokenizer
having count(*) <> 2
