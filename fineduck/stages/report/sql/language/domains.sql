with

largest as materialized (
    select * from domains
    where documents > 0
    qualify row_number() over (partition by language order by documents desc, words desc, host asc) <= 10
)

select
    language,
    -- With `://` before it, a host that is an IP address is recognized and masked.
    shortened(finish('://' || host)[4:], 200) as shown_host,
    kind,
    extracted_documents,
    documents,
    round(share, 4) as share
from largest
order by documents desc, words desc, host asc
