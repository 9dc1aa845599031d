with

languages as (
    select language from {{ ref('language_recipes') }}
    where list_contains(stages, 'precision')
),

parts as (
    select
        language,
        occurrences,
        unnest(regexp_extract_all(word, '[^\pP\p{Cc}^$|=+<>~`´]+')) as part
    from {{ ref('stg_reference_words') }}
    where language[5:] in (select language[5:] from languages)
),

counted as (
    select language, part as word, sum(occurrences) as occurrences
    from parts
    where regexp_matches(part, '\pL')
    group by all
),

scored as (
    select
        language,
        word,
        occurrences / sum(occurrences) over (partition by language[5:], word) as affinity,
        quantile_cont(occurrences, 0.95) over (partition by language) <= occurrences as is_common,
        count(distinct language) over (partition by language[5:]) > 1 as has_rivals
    from counted
),

options as materialized (
    select language, word, null::double as affinity, 'published' as source
    from {{ source('workspace', 'published_wordlists') }}
    union all
    select language, word, round(affinity, 4), 'reference'
    from scored
    where
        has_rivals
        and is_common
        and affinity >= 0.85
        and language in (
            select language from {{ ref('reference_corpora') }}
            where status in ('usable', 'sentences')
        )
),

chosen as (
    select language, arg_min(source, {{ precedence('source') }}) as source from options
    where language in (select language from languages)
    group by language
)

select distinct * from options
semi join chosen using (language, source)
