with

crawl_occurrences as (
    select
        language,
        unnest(word_hashes) as word_hash,
        unnest(word_counts) as occurrences
    from {{ source('workspace', 'document_words') }}
    where doc_key in (
        select doc_key from {{ ref('int_crawl_sample') }}
        where place <= 10000
    )
),

crawl_totals as (
    select language, word_hash, sum(occurrences)::bigint as occurrences, count(*) as documents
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
        if(vocabulary.word is null, crawl_totals.occurrences, 0) as unspelled_occurrences,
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

-- Words without a spelling share one row per frequency, so that there are far fewer rows to sort.
counted as (
    select
        language,
        corpus,
        word,
        if(word is null, count(*), 1) as words,
        if(word is null, unspelled_occurrences, sum(occurrences))::bigint as occurrences,
        max(document_share) as document_share
    from spelled
    group by language, corpus, word, unspelled_occurrences
),

commonest as (
    select
        *,
        sum(words) over (
            partition by language, corpus order by occurrences desc, word asc rows unbounded preceding
        )::bigint as rank
    from counted
    qualify rank - words < 10000
),

totals as (
    select language, corpus, sum(occurrences * least(words, 10000 - (rank - words))) as total
    from commonest
    group by language, corpus
)

select language, corpus, word, occurrences, document_share, rank, occurrences / totals.total as share
from commonest
inner join totals using (language, corpus)
where word is not null
