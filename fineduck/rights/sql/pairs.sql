-- Each page with the robots.txt and the tdmrep.json that apply to it.
-- A pair that no earlier scan has judged gets a `question` number.
with

pages as materialized (
    select shard, doc_key, url, site_of(url) as site from documents
    where url is not null
),

candidates as materialized (
    select distinct
        site,
        unnest([site, if(site like 'www.%', site[5:], 'www.' || site)]) as speaker
    from pages
),

-- An undated file that the user gave is taken for today's.
latest as (
    select
        site,
        kind,
        max({
            'recency': coalesce(date, if(is_given, timestamp 'infinity', timestamp '-infinity')),
            'body_hash': body_hash,
            'url': url,
            'date': date
        }) as file
    from site_files
    where site in (select candidates.speaker from candidates)
    group by site, kind
),

-- A site's own file comes before that of its twin with or without www.
chosen as (
    select candidates.site, latest.kind, arg_max(latest.file, latest.site = candidates.site) as file
    from candidates
    inner join latest on candidates.speaker = latest.site
    group by candidates.site, latest.kind
),

paired as (
    select
        pages.shard,
        pages.doc_key,
        pages.url,
        chosen.kind,
        chosen.file['body_hash'] as body_hash,
        chosen.file['url'] as file_url,
        chosen.file['date'] as file_date
    from pages
    inner join chosen on pages.site = chosen.site
)

select
    paired.*,
    earlier.quote,
    if(earlier.doc_key is null, row_number() over (), null) as question
from paired
left join earlier
    on
        paired.doc_key = earlier.doc_key
        and paired.body_hash = earlier.body_hash
        and earlier.method = getvariable('method')
