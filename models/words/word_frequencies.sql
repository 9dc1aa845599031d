with

crawl_occurrences as (
    select
        language,
        unnest(word_hashes) as word_hash,
        unnest(word_counts) as occurrences
    from {{ source('workspace', 'signals') }}
    where doc_key in (
        select doc_key from {{ ref('int_crawl_sample') }}
        where place <= 10000
    )
),

crawl_totals as (
    select language, word_hash, sum(occurrences) as occurrences, count(*) as documents
    from crawl_occurrences
    group by all
),

sample_sizes as (
    select language, least(count(*), 10000) as documents from {{ ref('int_crawl_sample') }}
    group by language
),

vocabulary as (
    select distinct language, word_hash, word from {{ source('workspace', 'vocabulary') }}
),

-- A crawl's rare words are stored as hashes alone. They count, but have no spelling.
spelled as (
    select
        language,
        'crawl' as corpus,
        lower(vocabulary.word) as word,
        if(vocabulary.word is null, word_hash, 0) as unspelled_hash,
        crawl_totals.occurrences,
        crawl_totals.documents / sample_sizes.documents as document_share
    from crawl_totals
    inner join sample_sizes using (language)
    left join vocabulary using (language, word_hash)
    union all
    select language, 'reference', lower(word), 0, occurrences, null
    from {{ ref('stg_reference_words') }}
    where language in (select language from {{ ref('language_recipes') }})
),

commonest as (
    select
        language,
        corpus,
        word,
        sum(occurrences)::bigint as occurrences,
        max(document_share) as document_share,
        row_number() over (
            partition by language, corpus order by sum(occurrences) desc, word asc, unspelled_hash asc
        ) as rank
    from spelled
    group by language, corpus, word, unspelled_hash
    qualify rank <= 10000
)

select
    *,
    occurrences / sum(occurrences) over (partition by language, corpus) as share
from commonest
qualify word is not null
