{# One row per page of `pages` (doc_key) and other document of its language with the same text or a band in common.
   Unlike the clusters, this also covers documents that are removed before deduplication. #}
{% macro copies_of(pages, signals) %}
with

originals as materialized (
    select doc_key as page_key, language, text_hash, bands from {{ signals }}
    where doc_key in (select doc_key from {{ pages }})
),

-- The pages themselves are left out, since n copies among them would give n² pairs.
others as not materialized (
    select doc_key, language, text_hash, bands from {{ signals }}
    where language in (select language from originals) and doc_key not in (select page_key from originals)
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
group by page_key, doc_key
{% endmacro %}


{# The `band_share` of a close copy. A quarter of the bands agree from a similarity of about 0.85. #}
{% macro close_band_share() %}0.25{% endmacro %}


{# One row per page of `pages` (doc_key) and close copy that is the same page under another address: one address only
   adds to the other, as /print/a and /a?lang=sw do to /a, or is a short link such as /?p=7. Any other copy may be the
   original author's page, even on the same host. #}
{% macro same_page_copies_of(pages, signals) %}
with

hashed as not materialized (
    select
        *,
        doc_key in (select doc_key from {{ pages }}) as is_page,
        list_append(bands, text_hash) as buckets
    from (select doc_key, language, url, text_hash, bands from {{ signals }})
    where {{ site_of('url') }} in (select {{ site_of('url') }} from {{ signals }} semi join {{ pages }} using (doc_key))
),

places as materialized (
    select
        * exclude (parts),
        parts[1] as site,
        parts[2:] as steps,
        contains(address, '?') as has_query,
        has_query and not contains(address, '/') as is_short_link
    from (
        select *, {{ page_address('url') }} as address, regexp_split_to_array(address, '[/?&#]') as parts from hashed
        where doc_key in (
            select doc_key from (select doc_key, unnest(buckets) as bucket from hashed)
            where bucket in (select unnest(buckets) from hashed where is_page)
        )
    )
    qualify is_page = bool_or(is_page) over (partition by language, address)
),

-- A step is a path segment or a parameter. All pages of one template are copies of each other, so to stay linear an
-- address is paired only with those that have its rarest step, as every longer form of it does. Two steps are
-- artificial: every address has '/', and those without a query have '?', which is what a short link looks for.
steps as materialized (
    select *, count(*) over (partition by site, step) as uses
    from (select doc_key, site, unnest(steps || ['/'] || if(has_query, [], ['?'])) as step from places)
),

sought as (
    select doc_key, arg_min(step, (uses, step)) as step from steps
    where step <> '?'
    group by doc_key
    union all
    select doc_key, '?' from places where is_short_link
),

{% set keys = 'doc_key, language, site, is_page, step, unnest(buckets) as bucket' -%}

pairs as (
    select distinct
        if(one.is_page, one.doc_key, other.doc_key) as page_key,
        if(one.is_page, other.doc_key, one.doc_key) as doc_key
    from (select {{ keys }} from sought inner join places using (doc_key)) as one
    inner join (select {{ keys }}, not is_page as is_copy from steps inner join places using (doc_key, site)) as other
        on (one.language, one.site, one.step, one.bucket, one.is_page)
            = (other.language, other.site, other.step, other.bucket, other.is_copy)
)

select pairs.*
from pairs
inner join places as own on pairs.page_key = own.doc_key
inner join places as other on pairs.doc_key = other.doc_key
where
    (own.text_hash = other.text_hash or len(list_intersect(own.bands, other.bands)) / len(own.bands) >= {{ close_band_share() }})
    and (
        list_has_all(own.steps, other.steps) or list_has_all(other.steps, own.steps)
        or (own.is_short_link and not other.has_query) or (other.is_short_link and not own.has_query)
    )
{% endmacro %}
