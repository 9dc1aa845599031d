{{ config(materialized='view') }}

select * from {{ source('workspace', 'input_columns') }}
