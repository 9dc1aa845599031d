{# Parts of the model `warnings`, each with its columns. They are macros because every model adds to a build's time. #}

{# One row per language that loses documents to chains of near-duplicates. #}
{% macro chain_warnings(early_chains, late_chains) %}
select
    language,
    'duplicate_chain' as kind,
    printf(
        'Near-duplicates form chains: about %d of those removed share little with the page that stays, going by '
        || 'samples of %s. A higher dedup.similarity links fewer. See the worst with: '
        || 'fineduck sql "from verdicts where duplicate_of_key = ''%s''"',
        sum(strays),
        if(count(*) = 1, '1 cluster', count(*) || ' clusters'),
        first(survivor_key order by strays desc, survivor_key asc)
    ) as message
from (select * from {{ early_chains }} union all select * from {{ late_chains }})
group by language
{% endmacro %}


{# One row per language with too few URLs for the blocklist, and per language that comes mostly from few sites. #}
{% macro site_warnings(languages, domains, blocklist) %}
with

sites as (
    select
        language,
        sum(extracted_documents)::bigint as extracted_documents,
        sum(documents)::bigint as documents,
        max(documents) as largest,
        sum(if(kind in ('bible', 'wikipedia'), documents, 0))::bigint as bible_or_wikipedia
    from {{ domains }}
    group by language
),

missing_urls as (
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
    from {{ languages }} as languages
    left join sites using (language)
    where
        2 * coalesce(sites.extracted_documents, 0) < languages.extracted_documents
        and exists (select 1 from {{ blocklist }})
),

-- At least a third of the kept documents must have a URL, since a few say nothing about the rest.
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
    from {{ languages }} as languages
    inner join sites using (language)
    where
        sites.documents >= greatest(20, languages.documents / 3)
        and 2 * greatest(sites.bible_or_wikipedia, sites.largest) > sites.documents
)

select * from missing_urls
union all
select * from narrow_sources
{% endmacro %}


{# One row per language and reason why decontamination will miss benchmark items in it. #}
{% macro benchmark_warnings(languages, benchmark_languages) %}
with

benchmarks as (
    select
        benchmark,
        any_value(overlap_words) as run_words,
        sum(items) as items,
        sum(long_items) as long_items,
        first(item_language order by benchmarks.long_items desc, item_language asc) as main_language,
        list(item_language) filter (where is_crawled and benchmarks.long_items > 0) as reached
    from {{ benchmark_languages }} as benchmarks
    group by benchmark
)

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
from {{ languages }} as languages
cross join benchmarks
where message is not null
union all
select
    language,
    'benchmark',
    'No benchmark has items in this language that are long enough to match, so it is hardly decontaminated.'
from {{ languages }} as languages
where
    exists (select 1 from benchmarks where reached is not null)
    and language not in (select unnest(reached) from benchmarks)
{% endmacro %}
