with

documents as not materialized (
    select
        doc_key,
        language,
        url,
        date,
        page_robots,
        regexp_replace(header_robots, '(?:^|\n)content-(?:signal|usage):.*', '', 'g') as header_robots,
        regexp_extract_all(signals.header_robots, '(?m)^content-(?:signal|usage):.*') as usage_headers,
        input_robots,
        page_tdm_reservation,
        -- In TDMRep a meta tag overrules the header, and the header the site's file.
        coalesce(page_tdm_reservation, header_tdm_reservation) as tdm_reservation
    from {{ source('workspace', 'signals') }} as signals
),

usage_headers as (
    select doc_key, language, url, date, unnest(usage_headers) as header from documents
    where len(usage_headers) > 0
),

-- The narrowest label that a header has decides. If it is repeated, its last value counts.
training_refusals as (
    select * from usage_headers
    where
        {{ refuses_training('header') }}
),

by_pages as materialized (
    select
        doc_key,
        language,
        url,
        date,
        'noai' as signal,
        if(
            {{ says_noai('page_robots') }},
            'its robots meta tag says "' || page_robots || '"',
            'its X-Robots-Tag header says "' || replace(header_robots, chr(10), ', ') || '"'
        ) as cause
    from documents
    where {{ says_noai('page_robots') }} or {{ says_noai('header_robots') }}
    union all
    select doc_key, language, url, date, 'content_signal', 'its header says "' || header || '"'
    from training_refusals
    union all
    select
        doc_key,
        language,
        url,
        date,
        'tdm_reservation',
        'its tdm-reservation ' || if(page_tdm_reservation = '1', 'metadata or meta tag', 'header') || ' says "1"'
    from documents
    where tdm_reservation = '1'
    union all
    select doc_key, language, url, date, 'input_column', 'its input''s robotstxt column says "' || input_robots || '"'
    from documents
    where starts_with(input_robots, 'disallow')
),

by_same_page as (
    {{ other_captures('by_pages', source('workspace', 'signals'), source('workspace', 'documents')) }}
),

by_sites as (
    select
        doc_key,
        documents.language,
        if(verdicts.kind = 'robots_txt', 'robots_txt', 'tdm_reservation') as signal,
        verdicts.cause
    from {{ source('workspace', 'site_verdicts') }} as verdicts
    inner join documents using (doc_key)
    where verdicts.kind = 'robots_txt' or documents.tdm_reservation is null
),

found as (
    select doc_key, language, signal, cause, 1 as place from by_pages
    union all
    select *, 2 from by_sites
    union all
    select * replace (2 + place as place) from by_same_page
)

select doc_key, language, signal, arg_min(cause, (place, cause)) as cause from found
group by doc_key, language, signal
