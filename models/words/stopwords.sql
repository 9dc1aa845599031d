with

adapted as (
    select recipes.language
    from {{ ref('language_recipes') }} as recipes
    inner join {{ ref('recipe_rules') }} as exceptions on recipes.recipe = exceptions.recipe
    where exceptions.rule = 'gopher_enough_stop_words' and exceptions.treatment = 'adapt'
),

trusted_references as (
    select language from {{ ref('reference_corpora') }}
    where status in ('usable', 'sentences')
),

candidates as (
    select
        language,
        corpus,
        word,
        share,
        share * (1 + 1 / sqrt(occurrences)) as upper_share,
        round(occurrences / share)::bigint as sample_size,
        row_number() over (partition by language, corpus order by rank) as place
    from {{ ref('word_frequencies') }}
    where
        regexp_matches(word, '\pL')
        and language in (select language from adapted)
        -- One spam page can make any word common in a crawl, but not widespread.
        and if(corpus = 'crawl', document_share >= 0.1, language in (select language from trusted_references))
),

-- The highest of three frequency limits that leaves eight words. The next lower limit doubles the list, so a word that
-- misses a limit by less than its sampling error still counts towards the eight.
cuts as (
    select
        language,
        corpus,
        case
            when count(*) filter (where upper_share > 0.008) >= 8 then 0.008
            when count(*) filter (where upper_share > 0.003) >= 8 then 0.003
            else 0.002
        end as least_share
    from candidates
    group by language, corpus
),

options as (
    select language, word, source, 0 as sample_size
    from {{ source('workspace', 'given_stopwords') }}
    union all
    select language, candidates.word, corpus, candidates.sample_size
    from candidates
    inner join cuts using (language, corpus)
    where
        (candidates.share > cuts.least_share or candidates.place <= 8)
        and candidates.sample_size >= 500
    union all
    select recipes.language, english.word, 'default', 0
    from {{ ref('language_recipes') }} as recipes
    cross join {{ ref('english_stopwords') }} as english
    where recipes.language = 'eng_Latn'
)

select distinct * from options
qualify rank() over (partition by language order by {{ precedence('source') }}) = 1
