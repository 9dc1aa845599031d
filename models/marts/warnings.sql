with

languages as (
    select * from {{ ref('languages') }}
    where language[:3] not in ('und', 'zxx')
),

small_samples as (
    select
        language,
        'small_sample' as kind,
        'Too little text to derive most thresholds, so they stay near their defaults. Add documents, a '
        || '--reference of whole articles, or --published.' as message
    from {{ ref('thresholds') }} as thresholds
    semi join {{ ref('int_priors') }} using (language, rule)
    semi join languages using (language)
    where thresholds.source not in ('override', 'frozen', 'published')
    group by language
    having max(thresholds.sample_size) < 200
),

blind_blocklists as (
    select
        language,
        'no_urls' as kind,
        'No document has a URL, so the blocklist blocks nothing. Ingest again with --url-column.' as message
    from languages
    anti join {{ ref('domains') }} using (language)
    where exists (select 1 from {{ source('workspace', 'blocklist') }})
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
                    'Nothing in %s is likely to match: it reads as %s, which the crawl does not have.',
                    benchmark, main_language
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
    select language, 'benchmark', 'No benchmark has items in this language, so it is hardly decontaminated.'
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

narrow_sources as (
    select
        language,
        'narrow_sources' as kind,
        if(
            bible_share + wikipedia_share > 0.5,
            printf(
                'Bible sites and Wikipedia give %.0f%% of the kept documents with a URL. See the domains table.',
                100 * (bible_share + wikipedia_share)
            ),
            printf(
                'One site gives %.0f%% of the kept documents with a URL. See the domains table.', 100 * top_domain_share
            )
        ) as message
    from languages
    where documents >= 20 and greatest(bible_share + wikipedia_share, top_domain_share) > 0.5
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
