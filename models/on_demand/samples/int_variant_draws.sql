{{ config(materialized='view') }}

with

drawn as (
    {{ draws(ref('int_variant_members')) }}
)

select doc_key, language, is_edited, final_hash, place from drawn
where bytes_before < getvariable('reach')
