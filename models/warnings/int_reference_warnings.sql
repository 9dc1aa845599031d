with

languages as (
    select language from {{ ref('language_recipes') }}
    where is_crawled
),

-- A fault gives a warning only where the recipe has the rule, and no setting gives its threshold.
derived_rules as (
    select language, rule, thresholds.method, thresholds.threshold, priors.rule is not null as needs_articles
    from {{ ref('thresholds') }} as thresholds
    left join {{ ref('int_priors') }} as priors using (language, rule)
    where thresholds.source not in ('override', 'frozen', 'published')
),

needing_articles as (
    select distinct language from derived_rules
    where needs_articles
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
                    printf(
                        'Only %.0f%% of the reference''s 20 commonest words are among the crawl''s 500, so one of '
                        || 'them seems to be in another language. The reference is not used.',
                        100 * shared_top_words
                    )
            when 'sentences'
                then
                    printf(
                        'The reference''s median document has %.0f words, which is too short to give thresholds. '
                        || 'Give whole articles for those.',
                        median_words
                    )
        end as message
    from {{ ref('reference_corpora') }}
    where status <> 'usable' and (status <> 'sentences' or language in (select language from needing_articles))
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
            printf(
                'Only %d of %d documents of the reference have 3 lines and 50 words, too few to give thresholds '
                || 'on lines. Give whole articles for those.',
                statistics.telling_documents, statistics.sample_size
            )
        )
    from {{ ref('reference_corpora') }} as checked
    inner join {{ ref('metric_statistics') }} as statistics using (language)
    semi join needing_articles using (language)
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
            'The stopword rule is off: %.0f%% of %,d sampled documents would fail the list from the %s. Give a '
            || '--reference in this language, or set stopwords in fineduck.toml.',
            100 * failing_share, tried_documents, source
        ) as message
    from {{ ref('stopword_lists') }}
    where
        status = 'misfit'
        and language in (
            select language from derived_rules
            where method = 'stopwords' and threshold is null
        )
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
                    printf(
                        'the wordlist covers %.1f%% of the reference, too little to tell the language from others. '
                        || 'Give a larger reference.',
                        100 * contamination.coverage
                    )
            when 'misfit'
                then
                    printf(
                        '%.0f%% of %,d sampled documents have no word of the wordlist. Check that the reference and '
                        || 'the crawl are in one language.',
                        100 * contamination.contamination, contamination.sample_size
                    )
        end as message
    from {{ ref('contamination') }} as contamination
    semi join languages using (language)
    inner join {{ ref('reference_corpora') }} as checked using (language)
    where
        checked.status in ('usable', 'sentences')
        and contamination.status in ('no_wordlist', 'thin_wordlist', 'misfit')
        and language in (
            select language from derived_rules
            where method = 'contamination' and threshold is null
        )
)

select * from reference_faults
union all
select * from stopword_faults
union all
select * from precision_faults
