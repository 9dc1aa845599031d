with

languages as (
    select * from {{ ref('languages') }}
    where language[:3] not in ('und', 'zxx')
),

samples as (
    select language, max(sample_size) as documents from {{ ref('metric_statistics') }}
    group by language
),

-- No figure of the language's own is in the message, so that a summary can give it once for all.
small_samples as (
    select
        language,
        'small_sample' as kind,
        'Under 200 documents are too few to derive most thresholds, so they stay near their defaults. Add '
        || 'documents, a --reference of whole articles, or --published.' as message
    from {{ ref('thresholds') }} as thresholds
    inner join {{ ref('int_priors') }} as priors using (language, rule)
    left join {{ source('workspace', 'methods') }} as methods on priors.rule_group = methods.rule_group
    left join samples using (language)
    semi join languages using (language)
    where
        thresholds.source not in ('override', 'frozen', 'published')
        and methods.method is distinct from 'english'
        and coalesce(samples.documents, 0) < 200
    group by language
),

sites as (
    select
        language,
        sum(extracted_documents)::bigint as extracted_documents,
        sum(documents)::bigint as documents,
        max(documents) as largest,
        sum(if(kind in ('bible', 'wikipedia'), documents, 0))::bigint as bible_or_wikipedia
    from {{ ref('domains') }}
    group by language
),

blind_blocklists as (
    select
        language,
        'no_urls' as kind,
        if(
            sites.extracted_documents is null,
            'No document has a URL, so the blocklist blocks nothing.',
            format(
                'Only {:,} of the {:,} documents have a URL, so the blocklist cannot block the rest.',
                sites.extracted_documents, languages.extracted_documents
            )
        ) || ' If a table has them under another name, run again with --url-column.' as message
    from languages
    left join sites using (language)
    where
        2 * coalesce(sites.extracted_documents, 0) < languages.extracted_documents
        and exists (select 1 from {{ source('workspace', 'blocklist') }})
),

blind_filters as (
    select
        language,
        'frozen_without_wordlist' as kind,
        'The precision filter is frozen as on, but has no wordlist here and removes nothing. Give the same '
        || '--reference or --published as before.' as message
    from {{ ref('thresholds') }} as thresholds
    inner join {{ ref('rules') }} as rules using (rule)
    anti join {{ ref('wordlists') }} using (language)
    where thresholds.source = 'frozen' and thresholds.threshold is not null and rules.metric = 'language_evidence'
),

benchmarks as (
    select
        benchmark,
        any_value(overlap_words) as run_words,
        sum(items) as items,
        sum(long_items) as long_items,
        first(item_language order by benchmarks.long_items desc, item_language asc) as main_language,
        list(item_language) filter (where is_crawled and benchmarks.long_items > 0) as reached
    from {{ source('workspace', 'benchmarks') }} as benchmarks
    group by benchmark
),

benchmark_gaps as (
    select
        languages.language,
        'benchmark' as kind,
        case
            when long_items = 0
                then printf(
                    'Nothing in %s can match: every item is under %d words. Lower overlap_words.', benchmark, run_words
                )
            when reached is null
                then printf(
                    'Nothing in %s is likely to match: no item that is long enough (%d) is in a language of the '
                    || 'crawl. The commonest is %s.',
                    benchmark, long_items, main_language
                )
            when long_items < items and list_contains(reached, languages.language)
                then printf(
                    '%d of the %d items of %s are under %d words, and cannot match. Lower overlap_words.',
                    items - long_items, items, benchmark, run_words
                )
        end as message
    from languages
    cross join benchmarks
    union all
    select
        language,
        'benchmark',
        'No benchmark has items in this language that are long enough to match, so it is hardly decontaminated.'
    from languages
    where
        exists (select 1 from benchmarks where reached is not null)
        and language not in (select unnest(reached) from benchmarks)
),

kept_opt_outs as (
    select
        opt_outs.language,
        'opted_out_kept' as kind,
        printf(
            'The owners of %s have opted out of their use for AI. --honour-opt-outs removes them. '
            || 'See the opt_outs table.',
            if(count(distinct doc_key) = 1, '1 kept page', format('{:,} kept pages', count(distinct doc_key)))
        ) as message
    from {{ ref('opt_outs') }} as opt_outs
    inner join {{ ref('verdicts') }} as verdicts using (doc_key)
    where verdicts.kept
    group by opt_outs.language
),

-- A few URLs say nothing about the many documents that have none.
narrow_sources as (
    select
        language,
        'narrow_sources' as kind,
        format(
            '{} {:,} of the {:,} kept documents{}. See the domains table.',
            if(2 * sites.bible_or_wikipedia > sites.documents, 'Bible sites and Wikipedia give', 'One site gives'),
            if(2 * sites.bible_or_wikipedia > sites.documents, sites.bible_or_wikipedia, sites.largest),
            sites.documents,
            if(
                sites.documents < languages.documents,
                format(' with a URL, and {:,} have none', languages.documents - sites.documents),
                ''
            )
        ) as message
    from languages
    inner join sites using (language)
    where
        sites.documents >= greatest(20, languages.documents / 3)
        and 2 * greatest(sites.bible_or_wikipedia, sites.largest) > sites.documents
)

select * from {{ ref('int_rule_warnings') }}
union all
select * from blind_blocklists
union all
select * from blind_filters
union all
select * from small_samples
union all
select * from {{ ref('int_reference_warnings') }}
union all
select * from {{ ref('int_chain_warnings') }}
union all
select * from {{ ref('int_language_warnings') }}
union all
select * from benchmark_gaps
where message is not null
union all
select * from kept_opt_outs
union all
select * from narrow_sources
