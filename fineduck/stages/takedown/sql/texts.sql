-- For each site with a `named` document: its named texts, and a sample of its other pages' texts,
-- which shows what is only the site's menus and footers.
with

pages as materialized (
    select doc_key, site_of(url) as site, list(named.takedown) as takedowns
    from named
    inner join workspace.documents using (doc_key)
    group by all
),

neighbours as materialized (
    select doc_key, site
    from (
        select site_of(url) as site, min(doc_key) as doc_key from workspace.documents
        where site in (select site from pages) and doc_key not in (select doc_key from pages)
        group by site, page_address(url)
    )
    qualify row_number() over (partition by site order by doc_key) <= 50
),

chosen as materialized (
    select * from pages
    union all by name
    select * from neighbours
),

texts as (
    select doc_key, text from workspace.documents
    where doc_key in (select doc_key from chosen)
)

select
    list(struct_pack(texts.text, takedowns) order by doc_key) filter (where takedowns is not null) as pages,
    coalesce(list(distinct texts.text) filter (where takedowns is null), []) as neighbours
from chosen
inner join texts using (doc_key)
group by chosen.site
order by chosen.site
