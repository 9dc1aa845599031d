{# One row per document and opt-out signal that it inherits from another capture or view of its page. `marks` (doc_key,
   language, url, date, signal, cause) has the signals that pages carry themselves. A lower `place` is more certain. #}
{% macro other_captures(marks, signals, documents) %}
with

-- An opt-out spreads only within its site.
neighbours as not materialized (
    select * from {{ signals }}
    where {{ site_of('url') }} in (select {{ site_of('url') }} from {{ marks }})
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
    from {{ marks }} as by_pages
    inner join addresses using (doc_key)
    group by all
),

-- A print view may never have had the signal, so only a later capture of the same URL can show that it was withdrawn.
captures as materialized (
    select
        addresses.doc_key,
        addresses.input_robots,
        latest.* exclude (spellings),
        addresses.date > latest.date and list_contains(latest.spellings, addresses.spelling) as is_later
    from addresses
    inner join latest using (language, address)
),

-- A later capture without the signal lifts the opt-out only if its format could have carried the signal.
-- A WET file, a table or a crawler's text copy has no tags or headers.
lifted as (
    select doc_key, captures.signal
    from captures
    inner join {{ documents }} as stored using (doc_key)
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

-- Without this, another capture would be kept in place of the one that opted out.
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
    from ({{ same_page_copies_of(marks, 'neighbours') }}) as copies
    inner join {{ marks }} as by_pages on copies.page_key = by_pages.doc_key
    where
        copies.doc_key not in (select doc_key from lifted)
        -- The input's column reports robots.txt, which often disallows only the print view.
        and by_pages.signal <> 'input_column'
)

select *, 1 as place from by_other_captures
union all
select *, 2 from by_other_addresses
{% endmacro %}
