{{ config(materialized='view') }}

with

recipes as (
    select language, dedup_scope from {{ ref('language_recipes') }}
    where dedup_timing = 'early'
),

documents as not materialized (
    select doc_key, language, dump from {{ ref('int_documents_screened') }}
    where reason is null
),

buckets as (
    {{ buckets_in_each_scope('documents', 'recipes', ref('int_documents_screened'), source('workspace', 'signals')) }}
)

select * from buckets
