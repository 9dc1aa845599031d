{{ config(materialized='view') }}

select * from {{ source('workspace', 'word_list_hits') }}
