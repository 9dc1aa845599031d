{{ config(materialized='view') }}

with

drawn as (
    {{ draws(ref('int_mix_members')) }}
)

select doc_key, language, final_hash, bytes, place, bytes_before from drawn
