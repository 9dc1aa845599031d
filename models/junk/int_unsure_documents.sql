{{ config(materialized='view') }}

-- The encoder is spared what no second opinion would save or remove.
select doc_key, language from {{ source('workspace', 'signals') }}
where adult_score < 0.99 and greatest(machine_translated_score, junk_score) between 0.01 and 0.99
