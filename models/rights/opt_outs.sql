{# The labels that cover training, the narrowest first, as in udfs/robots.py. -#}
{% set training_labels = ['train-genai', 'genai', 'train-ai', 'ai-train', 'ai', 'all', 'bots', 'tdm'] -%}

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

-- Of a label that is repeated, the last counts.
training_refusals as (
    select * from usage_headers
    where
        coalesce(
            {% for label in training_labels -%}
                regexp_extract_all(header, '[^\w-]{{ label }} ?= ?"?(y|n)(?:es|o)?\b', 1)[-1],
            {% endfor -%}
            'y'
        ) = 'n'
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

-- Nothing on another site is touched, so the rest reads only these.
neighbours as not materialized (
    select * from {{ source('workspace', 'signals') }}
    where {{ site_of('url') }} in (select {{ site_of('url') }} from by_pages)
),

addresses as materialized (
    select
        doc_key,
        language,
        date,
        input_robots,
        {{ page_address('url') }} as address,
        regexp_replace(url, '^[^/]*//(www\.)?|/$', '', 'g') as spelling
    from neighbours
),

latest as (
    select
        addresses.language,
        addresses.address,
        by_pages.signal,
        max(coalesce(addresses.date, 'infinity')) as date,
        list(addresses.spelling) as spellings,
        min(by_pages.cause) as cause
    from by_pages
    inner join addresses using (doc_key)
    group by all
),

-- A print view may always have lacked the mark, so only the same spelling shows a change of mind.
captures as materialized (
    select
        addresses.doc_key,
        addresses.input_robots,
        latest.* exclude (spellings),
        addresses.date > latest.date and list_contains(latest.spellings, addresses.spelling) as is_later
    from addresses
    inner join latest using (language, address)
),

-- Only a capture that could have repeated the opt-out lifts it. A WET file, a table or a crawler's copy has no marks.
lifted as (
    select doc_key, captures.signal
    from captures
    inner join {{ source('workspace', 'documents') }} as stored using (doc_key)
    where
        captures.is_later
        and (
            (captures.signal = 'input_column' and captures.input_robots is not null)
            or (
                starts_with(stored.file_path, stored.source)
                and regexp_matches(stored.file_path, '(?i)\.w?arc(\.(gz|zst|bz2|xz))?$')
                and stored.url not ilike 'urn:%'
            )
        )
),

-- Or another capture would survive in the place of the one that opted out.
by_other_captures as (
    select doc_key, language, signal, 'in another capture of the page, ' || cause as cause from captures
    anti join lifted using (doc_key, signal)
),

by_other_addresses as (
    select
        copies.doc_key,
        by_pages.language,
        by_pages.signal,
        'under another address of the page, ' || by_pages.cause as cause
    from ({{ placed_copies_of('by_pages', 'neighbours') }}) as copies
    inner join by_pages on copies.page_key = by_pages.doc_key
    where
        copies.is_same_page
        and copies.doc_key not in (select doc_key from lifted)
        -- That column tells of robots.txt, which often closes only the print view.
        and by_pages.signal <> 'input_column'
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
    select *, 3 from by_other_captures
    union all
    select *, 4 from by_other_addresses
)

select doc_key, language, signal, arg_min(cause, (place, cause)) as cause from found
group by doc_key, language, signal
