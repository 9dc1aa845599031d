with

sizes as (
    select
        language,
        count(*) filter (where dropped_as is null) as documents,
        count(*) filter (where dropped_as = 'other_script') as dropped_for_script,
        count(*) filter (where dropped_as = 'english') as dropped_as_english,
        coalesce(sum(words) filter (where dropped_as is null), 0)::bigint as words,
        median(words) filter (where dropped_as is null) as median_words
    from {{ ref('stg_reference_documents') }}
    where language in (select language from {{ ref('language_recipes') }})
    group by language
),

frequent as (
    select
        *,
        sum(occurrences) over (partition by language, corpus) as corpus_words,
        row_number() over (partition by language, corpus order by rank) as place
    from {{ ref('word_frequencies') }}
    where regexp_matches(word, '\pL')
),

-- Any two samples of a language share their commonest words.
top_word_overlaps as (
    select reference.language, avg((crawl.word is not null)::int) as shared_top_words
    from frequent as reference
    left join frequent as crawl
        on
            reference.language = crawl.language
            and reference.word = crawl.word
            and crawl.corpus = 'crawl'
            and crawl.place <= 500
    where
        reference.corpus = 'reference'
        and reference.place <= 20
        and reference.language in (
            select language from frequent
            where corpus = 'crawl' and corpus_words >= 2000
        )
    group by reference.language
)

select
    sizes.*,
    round(top_word_overlaps.shared_top_words, 4) as shared_top_words,
    case
        when sizes.documents = 0 then 'empty'
        when sizes.words < 1000 then 'tiny'
        when top_word_overlaps.shared_top_words < 0.5 then 'other_language'
        when sizes.median_words < 50 then 'sentences'
        else 'usable'
    end as status
from sizes
left join top_word_overlaps on sizes.language = top_word_overlaps.language
