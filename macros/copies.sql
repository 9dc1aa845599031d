{# One row per page of `pages` (doc_key) and other document of its language that has its text or one of its bands.
   Unlike the clusters, this also covers what is removed before deduplication. #}
{% macro copies_of(pages, signals) %}
with

originals as materialized (
    select doc_key as page_key, language, text_hash, bands from {{ signals }}
    where doc_key in (select doc_key from {{ pages }})
),

others as not materialized (
    select doc_key, language, text_hash, bands from {{ signals }}
    where language in (select language from originals)
),

shares as (
    select own.page_key, other.doc_key, count(*) / any_value(own.bands) as band_share
    from (select doc_key, language, unnest(bands) as band from others) as other
    inner join (select page_key, language, len(bands) as bands, unnest(bands) as band from originals) as own
        using (language, band)
    group by all
    union all
    select originals.page_key, others.doc_key, 1
    from others
    inner join originals using (language, text_hash)
)

select page_key, doc_key, max(band_share) as band_share from shares
where doc_key <> page_key
group by page_key, doc_key
{% endmacro %}


{# One row per document of `documents` (doc_key, id, url, date) and takedown that names its address or its record. #}
{% macro named_by_takedowns(documents, takedowns) %}
with

addresses as materialized (
    select takedown, {{ site_of('url') }} as site, {{ page_address('url') }} as address from {{ takedowns }}
    where url is not null
),

on_their_sites as (
    select doc_key, {{ page_address('url') }} as address from {{ documents }}
    where {{ site_of('url') }} in (select site from addresses)
)

select on_their_sites.doc_key, addresses.takedown
from on_their_sites
inner join addresses using (address)
union
select records.doc_key, entries.takedown
from (select doc_key, {{ record_hash() }} as record from {{ documents }}) as records
inner join {{ takedowns }} as entries using (record)
{% endmacro %}
