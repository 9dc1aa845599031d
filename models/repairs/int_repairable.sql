{{ config(materialized='view') }}

with

limits as (
    select language, map(list(improvement), list(threshold)) as thresholds
    from {{ source('workspace', 'improvement_settings') }}
    group by language
),

screened as (
    select doc_key, priority from {{ ref('int_documents_screened') }}
    where reason is null
)

select
    signals.doc_key,
    signals.language,
    signals.date,
    screened.priority,
    {{ site_of('signals.url') }} as site,
    hash(coalesce({{ page_address('signals.url') }}, signals.doc_key::varchar)) as page,
    signals.page_title,
    limits.thresholds['site_lines'] as least_pages,
    limits.thresholds['menu_ends'] as least_menu_lines,
    limits.thresholds['repeated_passages'] as least_passage,
    signals.line_marks,
    signals.sentence_marks
from {{ source('workspace', 'signals') }} as signals
inner join limits on signals.language = limits.language
inner join screened on signals.doc_key = screened.doc_key
where signals.line_marks is not null
