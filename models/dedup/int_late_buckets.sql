{{ config(materialized='view') }}

with

recipes as (
    select language, dedup_scope from {{ ref('language_recipes') }}
    where dedup_timing = 'late'
),

failed as (
    select doc_key from {{ ref('int_rule_failures') }}
    where precedes_dedup and doc_key not in (select doc_key from {{ ref('int_rescues') }})
),

documents as not materialized (
    select doc_key, language, dump from {{ ref('int_documents_screened') }}
    where
        reason is null
        and language in (select language from recipes)
        and doc_key not in (select doc_key from failed)
),

buckets as (
    {{ buckets_in_each_scope('documents', 'recipes', ref('int_documents_screened'), source('workspace', 'signals')) }}
)

select * from buckets
