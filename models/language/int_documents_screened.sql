with

switched_on as (
    select language, unnest(map_keys(improvements)) as improvement from {{ ref('int_recipe_choices') }}
),

opted_out as (
    select doc_key from {{ ref('opt_outs') }}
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

-- This repeats one column of `int_pooled_scores`, which the repairs must not depend on: the encoder scores after them.
adult_scores as not materialized (
    select doc_key, language, {{ site_of('url') }} as site, text_hash, adult_score
    from {{ source('workspace', 'signals') }}
),

sites as (
    select language, site, count(distinct text_hash) as texts, {{ flagged_texts('adult_score') }} as adult
    from adult_scores
    where site is not null
    group by language, site
),

pornographic as (
    select adult_scores.doc_key
    from adult_scores
    inner join {{ ref('int_score_thresholds') }} as thresholds using (language)
    left join sites using (language, site)
    where
        thresholds.rule = 'adult_content'
        and {{ pooled_adult('adult_scores.adult_score', 'sites.texts', 'sites.adult') }} > thresholds.threshold
),

-- No reviewer's label overrules these reasons, and these documents' texts are never shown or published.
withheld as (
    select doc_key, arg_min(reason, place) as reason
    from (
        select doc_key, 'taken_down' as reason, 1 as place from {{ ref('taken_down_documents') }}
        union all
        select doc_key, 'blocked_url', 2 from {{ ref('blocked_documents') }}
        union all
        select doc_key, 'opted_out', 3 from opted_out
        union all
        select doc_key, 'no_open_licence', 4 from unlicensed
        union all
        select doc_key, 'adult_content', 5 from pornographic
    )
    group by doc_key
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
    case
        when documents.language[:3] in ('und', 'zxx') then 'no_language'
        when documents.language_score < thresholds.threshold then 'language_score'
        when documents.tokenizer_error is not null then 'tokenizer_error'
    end as language_reason,
    coalesce(withheld.reason, if(labelled.label = 'keep', null, language_reason)) as reason,
    least(preferred.priority, preferred_dumps.priority) as priority,
    withheld.reason is not null as is_withheld
from {{ ref('stg_documents') }} as documents
left join withheld on documents.doc_key = withheld.doc_key
left join {{ ref('int_documents_labelled') }} as labelled on documents.doc_key = labelled.doc_key
left join {{ ref('int_score_thresholds') }} as thresholds
    on documents.language = thresholds.language and thresholds.rule = 'language_score'
left join {{ source('workspace', 'preferred_documents') }} as preferred on documents.doc_key = preferred.doc_key
left join preferred_dumps on lower(documents.dump) = preferred_dumps.dump
