-- Each page with the robots.txt and the tdmrep.json that apply to it.
-- A pair that no earlier scan has judged gets a `question` number.
with recursive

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

-- An undated file that the user gave is taken for today's. An address has no scheme.
fetches as not materialized (
    select
        *,
        regexp_replace(url, '^https?://', '') as address,
        coalesce(date, if(is_given, timestamp 'infinity', timestamp '-infinity')) as recency
    from site_files
),

redirects as not materialized (
    select site, url, address, regexp_replace(body, '^https?://', '') as target, recency from fetches
    where kind = 'redirect'
),

-- Many sites may redirect to one address, so each join finds only its latest capture.
next_steps as materialized (
    select address, arg_max(target, (recency, target)) as target from redirects
    group by url, address
),

-- RFC 9309 follows five redirects, also to other hosts. That limit ends a loop as well.
followed as (
    select site, url, max(recency) as recency, target, 1 as hops from redirects
    where site in (select candidates.speaker from candidates)
    group by site, url, target
    union
    select followed.site, followed.url, followed.recency, next_steps.target, followed.hops + 1 as hops
    from followed
    inner join next_steps on followed.target = next_steps.address
    where followed.hops < 5
),

targets as (
    select
        address,
        site,
        kind,
        max({ 'recency': recency, 'body_hash': body_hash, 'url': url, 'date': date }) as file
    from fetches
    where kind <> 'redirect' and address in (select followed.target from followed)
    group by address, site, kind
),

-- A file at the end of a redirect speaks for the first site, as of the redirect's date.
spoken as (
    select site, kind, recency, recency as file_recency, body_hash, url, date from fetches
    where kind <> 'redirect' and site in (select candidates.speaker from candidates)
    union all
    select
        followed.site,
        targets.kind,
        followed.recency,
        targets.file['recency'] as file_recency,
        targets.file['body_hash'] as body_hash,
        followed.url || ' redirects, and ' || targets.file['url'] as url,
        targets.file['date'] as date
    from followed
    inner join targets on followed.target = targets.address
    where
        targets.kind = if(followed.url ilike '%/robots.txt', 'robots_txt', 'tdmrep_json')
        and targets.site is distinct from followed.site
),

latest as (
    select
        site,
        kind,
        max({
            'recency': recency,
            'file_recency': file_recency,
            'body_hash': body_hash,
            'url': url,
            'date': date
        }) as file
    from spoken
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
