with

documents as not materialized (
    select
        doc_key, language, page_robots, header_robots, page_tdm_reservation, header_tdm_reservation, input_robots
    from {{ source('workspace', 'signals') }}
),

by_sites as (
    select doc_key, verdicts.kind, verdicts.cause from {{ source('workspace', 'site_verdicts') }} as verdicts
),

found as (
    select doc_key, documents.language, 'robots_txt' as signal, by_sites.cause
    from by_sites
    inner join documents using (doc_key)
    where by_sites.kind = 'robots_txt'
    union all
    select
        doc_key,
        language,
        'noai',
        if(
            {{ says_noai('page_robots') }},
            'its robots meta tag says "' || page_robots || '"',
            'its X-Robots-Tag header says "' || replace(header_robots, chr(10), ', ') || '"'
        )
    from documents
    where {{ says_noai('page_robots') }} or {{ says_noai('header_robots') }}
    union all
    -- In TDMRep a meta tag overrules the header, and the header the site's file.
    select
        doc_key,
        language,
        'tdm_reservation',
        'its tdm-reservation ' || if(page_tdm_reservation = '1', 'meta tag', 'header') || ' says "1"'
    from documents
    where coalesce(page_tdm_reservation, header_tdm_reservation) = '1'
    union all
    select doc_key, documents.language, 'tdm_reservation', by_sites.cause
    from by_sites
    inner join documents using (doc_key)
    where
        by_sites.kind = 'tdmrep_json'
        and coalesce(documents.page_tdm_reservation, documents.header_tdm_reservation) is null
    union all
    select doc_key, language, 'input_column', 'its input''s robotstxt column says "' || input_robots || '"'
    from documents
    where starts_with(input_robots, 'disallow')
)

select * from found
