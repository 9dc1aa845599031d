with

-- Another identifier may have filed the text anew. It is no better for that, but its language may now be right.
votes as (
    select documents.doc_key, documents.language, labels.label, labels.is_drawn
    from {{ ref('stg_documents') }} as documents
    inner join {{ ref('labels') }} as labels on documents.text_hash = labels.text_hash
    where
        labels.language = documents.language
        or (
            labels.predates_identifier
            and labels.label <> 'wrong_language'
            and documents.language[:3] not in ('und', 'zxx')
        )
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
