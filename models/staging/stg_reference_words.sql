with

occurrences as (
    select
        language,
        unnest(word_hashes) as word_hash,
        unnest(word_counts) as occurrences
    from {{ source('workspace', 'reference_document_words') }}
    where doc_key in (
        select doc_key from {{ ref('stg_reference_documents') }}
        where dropped_as is null
    )
),

totals as (
    select language, word_hash, sum(occurrences)::bigint as occurrences
    from occurrences
    group by all
),

vocabulary as (
    select distinct language, word_hash, word from {{ source('workspace', 'reference_vocabulary') }}
)

select language, vocabulary.word, totals.occurrences
from totals
inner join vocabulary using (language, word_hash)
