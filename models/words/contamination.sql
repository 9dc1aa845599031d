with

lists as (
    select language, source, count(*) as listed_words
    from {{ ref('wordlists') }}
    group by all
),

sampled as (
    select
        hits.language,
        count(*) as sample_size,
        round(avg((hits.wordlist_hits = 0)::int), 4) as contamination
    from {{ ref('int_word_hits') }} as hits
    inner join {{ ref('int_crawl_sample') }} as crawl_sample on hits.doc_key = crawl_sample.doc_key
    where crawl_sample.place <= 10000
    group by hits.language
),

-- A list from a small reference misses documents that are in the language. Low coverage of the reference reveals that.
coverages as (
    select
        words.language,
        round(sum(if(listed.word is null, 0, words.occurrences)) / sum(words.occurrences), 4) as coverage
    from {{ ref('stg_reference_words') }} as words
    left join {{ ref('wordlists') }} as listed
        on words.language = listed.language and words.word = listed.word
    where
        words.language in (
            select language from lists
            where source = 'reference'
        )
    group by words.language
)

select
    language,
    lists.source,
    coalesce(lists.listed_words, 0) as listed_words,
    coverages.coverage,
    coalesce(sampled.sample_size, 0) as sample_size,
    sampled.contamination,
    case
        when lists.listed_words is null then 'no_wordlist'
        when coalesce(sampled.contamination, 0) <= 0.1 then 'clean'
        when coverages.coverage < 0.05 then 'thin_wordlist'
        when lists.source = 'reference' and sampled.contamination > 0.98 then 'misfit'
        else 'filtered'
    end as status
from {{ ref('language_recipes') }} as recipes
left join lists using (language)
left join sampled using (language)
left join coverages using (language)
where list_contains(recipes.stages, 'precision')
