with

switched_on as (
    select language, improvement from {{ source('workspace', 'improvement_settings') }}
),

opted_out as (
    select distinct doc_key from {{ ref('opt_outs') }}
    where language in (select language from switched_on where improvement = 'opted_out')
),

unlicensed as (
    select doc_key from {{ source('workspace', 'signals') }}
    where
        language in (select language from switched_on where improvement = 'no_open_licence')
        and not exists (
            select 1 from {{ ref('open_licences') }} as licences
            where upper(licences.licence) in (upper(licence_name), {{ licence_family('licence_name') }})
        )
),

preferred_dumps as (
    select lower(name) as dump, min(priority) as priority from {{ source('workspace', 'preferences') }}
    group by all
)

select
    documents.doc_key,
    documents.language,
    documents.date,
    documents.dump,
    -- No label overrules a block or an owner's rights.
    case
        when blocked.doc_key is not null then 'blocked_url'
        when opted_out.doc_key is not null then 'opted_out'
        when unlicensed.doc_key is not null then 'no_open_licence'
        when labelled.label = 'keep' then null
        when documents.language[:3] in ('und', 'zxx') then 'no_language'
        when documents.language_score < thresholds.threshold then 'language_score'
        when documents.tokenizer_error is not null then 'tokenizer_error'
    end as reason,
    least(preferred.priority, preferred_dumps.priority) as priority
from {{ ref('stg_documents') }} as documents
left join {{ ref('blocked_documents') }} as blocked on documents.doc_key = blocked.doc_key
left join opted_out on documents.doc_key = opted_out.doc_key
left join unlicensed on documents.doc_key = unlicensed.doc_key
left join {{ ref('int_documents_labelled') }} as labelled on documents.doc_key = labelled.doc_key
left join {{ ref('int_score_thresholds') }} as thresholds on documents.language = thresholds.language
left join {{ source('workspace', 'preferred_documents') }} as preferred on documents.doc_key = preferred.doc_key
left join preferred_dumps on lower(documents.dump) = preferred_dumps.dump
