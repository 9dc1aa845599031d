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
