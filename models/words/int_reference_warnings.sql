with

languages as (
    select language from {{ ref('language_recipes') }}
    where is_crawled
),

reference_faults as (
    select
        language,
        'reference_' || status as kind,
        case status
            when 'empty'
                then
                    'The reference is empty, in another script or in English, and is not used. Give text in '
                    || 'this language.'
            when 'tiny'
                then
                    printf(
                        'The reference has only %d words and is not used. Give at least 1,000, and better '
                        || '100,000.',
                        words
                    )
            when 'other_language'
                then
                    'The reference shares few common words with the crawl, so one of them is in another '
                    || 'language. It is not used.'
            when 'sentences'
                then
                    'The reference is single sentences, so it gives stopwords and a wordlist but no '
                    || 'thresholds. Give whole articles for those.'
        end as message
    from {{ ref('reference_corpora') }}
    where status <> 'usable'
    union all
    select
        language,
        'reference_without_crawl',
        'There is a reference but no crawl in this language. If the reference is in another, write it as '
        || '--reference LANGUAGE=PATH.'
    from {{ ref('language_recipes') }}
    where not is_crawled
    union all
    select
        language,
        'reference_too_short',
        if(
            checked.documents < 20,
            printf(
                'The reference has too few documents (%d) to give thresholds. Give 20 or more, and better '
                || '5,000, as one file or row each.',
                checked.documents
            ),
            'Most of the reference is single paragraphs, so it gives no thresholds on lines. Give whole '
            || 'articles for those.'
        )
    from {{ ref('reference_corpora') }} as checked
    inner join {{ ref('metric_statistics') }} as statistics using (language)
    semi join {{ ref('int_priors') }} using (language)
    semi join languages using (language)
    where
        checked.status = 'usable'
        and statistics.corpus = 'reference'
        and statistics.metric = 'list_ratio'
        and statistics.telling_documents < greatest(20, statistics.sample_size / 3)
),

stopword_faults as (
    select
        language,
        'stopwords_off' as kind,
        printf(
            'The stopword rule is off: %.0f%% of the documents would fail the list from the %s. Give a '
            || '--reference in this language, or set stopwords in fineduck.toml.',
            100 * failing_share, source
        ) as message
    from {{ ref('stopword_lists') }}
    where status = 'misfit'
),

precision_faults as (
    select
        language,
        'precision_off' as kind,
        'The precision filter is off: ' || case contamination.status
            when 'no_wordlist'
                then
                    'no word sets the language apart, or there is no other reference in its script. Add one '
                    || 'in a related language.'
            when 'thin_wordlist'
                then
                    'the wordlist covers too little text to tell the language from others. Give a larger '
                    || 'reference.'
            when 'misfit'
                then
                    'it would remove nearly every document. Check that the reference and the crawl are in one'
                    || ' language.'
        end as message
    from {{ ref('contamination') }} as contamination
    semi join languages using (language)
    inner join {{ ref('reference_corpora') }} as checked using (language)
    where
        checked.status in ('usable', 'sentences')
        and contamination.status in ('no_wordlist', 'thin_wordlist', 'misfit')
)

select * from reference_faults
union all
select * from stopword_faults
union all
select * from precision_faults
