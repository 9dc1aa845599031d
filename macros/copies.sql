{# One row per page of `pages` (doc_key) and document outside them, of its language, that has its text or one of its bands.
   Unlike the clusters, this also covers what is removed before deduplication. #}
{% macro copies_of(pages, signals) %}
with

originals as materialized (
    select doc_key as page_key, language, text_hash, bands from {{ signals }}
    where doc_key in (select doc_key from {{ pages }})
),

-- Copies among the pages themselves would make a pair of every two.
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


{# One row per page of `pages` (doc_key) and close copy of it among `signals`. A quarter of the bands agree from a
   similarity of about 0.85.

   `is_same_page` is true where one address only adds to the other, as /print/a and /a?lang=sw do to /a, or is a
   short link such as /?p=7. Any other copy may be the author's, even on the same host. #}
{% macro placed_copies_of(pages, signals) %}
with

copies as materialized (
    select page_key, doc_key from ({{ copies_of(pages, signals) }})
    where band_share >= 0.25
),

places as materialized (
    select doc_key, parts[1] as site, parts[2:] as steps, contains(address, '?') as has_query, contains(address, '/') as has_path
    from (
        select doc_key, {{ page_address('url') }} as address, regexp_split_to_array(address, '[/?&#]') as parts
        from {{ signals }}
        where doc_key in (select unnest([page_key, doc_key]) from copies)
    )
)

select
    copies.*,
    coalesce(own.site = other.site and (
        list_has_all(own.steps, other.steps) or list_has_all(other.steps, own.steps)
        or (own.has_query <> other.has_query and not if(own.has_query, own.has_path, other.has_path))
    ), false) as is_same_page
from copies
inner join places as own on copies.page_key = own.doc_key
inner join places as other on copies.doc_key = other.doc_key
{% endmacro %}
