with

-- A label also follows its record, whose text and language may differ under another extractor.
labelled_texts as (
    select reviewer, label, labelled_at, is_drawn, language, text_hash, predates_identifier as may_have_moved
    from {{ ref('labels') }}
    union all
    select reviewer, label, labelled_at, is_drawn, labels.language, documents.text_hash, true
    from {{ ref('stg_documents') }} as documents
    inner join {{ ref('labels') }} as labels on documents.record = labels.record
    where documents.text_hash <> labels.text_hash
),

-- When a text has been assigned another language, `keep` and `drop` still hold, but `wrong_language` does not.
votes as (
    select documents.doc_key, documents.language, labels.label, labels.is_drawn
    from {{ ref('stg_documents') }} as documents
    inner join labelled_texts as labels on documents.text_hash = labels.text_hash
    where
        labels.language = documents.language
        or (labels.may_have_moved and labels.label <> 'wrong_language' and documents.language[:3] not in ('und', 'zxx'))
    qualify row_number() over (
        partition by documents.doc_key, labels.reviewer order by labels.labelled_at desc, labels.label asc
    ) = 1
),

counted as (
    select
        doc_key,
        language,
        count_if(label = 'keep') as keeps,
        count_if(label = 'drop') as drops,
        count_if(label = 'wrong_language') as wrongs,
        bool_or(is_drawn) as is_drawn
    from votes
    group by doc_key, language
)

select
    doc_key,
    language,
    case
        when keeps = drops + wrongs then 'not_sure'
        when keeps > drops + wrongs then 'keep'
        when wrongs > drops then 'wrong_language'
        else 'drop'
    end as label,
    is_drawn
from counted
