{# For each document with a `prose_share`: in how many other documents its words occur on average, relative to a
   typical document of the language. Foreign text, word lists and poor translations lack the everyday words. #}
{% macro word_commonness(signals, document_words, vocabulary, crawl_sample) %}
with

judged as not materialized (
    select doc_key, language, alpha_word_ratio from {{ signals }}
    where prose_share is not null
),

sampled as materialized (
    select doc_key, language from {{ crawl_sample }}
    where
        place <= 10000
        and doc_key in (select doc_key from {{ signals }} where prose_share is not null and coalesce(foreign_share, 0) <= 0.5)
),

sizes as (
    select language, count(*) as documents from sampled
    group by language
),

words as not materialized (
    select doc_key, language, word_hashes, word_counts from {{ in_languages_of('sizes', document_words) }}
),

lettered as (
    select language, word_hash from {{ in_languages_of('sizes', vocabulary) }}
    where regexp_matches(word, '\pL')
),

spread as (
    select language, word_hash, count(*) - 1 as other_documents
    from (select language, unnest(word_hashes) as word_hash from words semi join sampled using (doc_key))
    inner join sizes using (language)
    semi join lettered using (language, word_hash)
    group by language, word_hash, sizes.documents
    having other_documents >= 0.01 * sizes.documents
),

totals as (
    select doc_key, sum(occurrences::bigint * spread.other_documents) as total, sum(occurrences) as words
    from (select doc_key, language, unnest(word_hashes) as word_hash, unnest(word_counts) as occurrences from words)
    left join spread using (language, word_hash)
    group by doc_key
),

means as materialized (
    select
        doc_key,
        judged.language,
        coalesce({{ fraction('totals.total', 'totals.words * judged.alpha_word_ratio') }}, 0) as mean
    from judged
    left join totals using (doc_key)
),

-- Typical is the mean of the upper half, which changes smoothly as documents are added, while a quantile may jump.
typical as (
    select
        language,
        list_avg(list(mean order by mean desc)[:(count(*) + 1) // 2]) as mean,
        -- In a small sample, shared words reflect topics more than the language.
        count(*) / (count(*) + 20) as trust
    from means
    semi join sampled using (doc_key)
    group by language
)

select
    means.doc_key,
    round(1 - coalesce(typical.trust * (1 - least({{ fraction('means.mean', 'typical.mean') }}, 1)), 0), 4)
        as word_commonness
from means
left join typical using (language)
{% endmacro %}
