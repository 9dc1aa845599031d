with recursive

site_files as not materialized (
    select site, kind, url, date, is_given, body_hash, body from {{ source('workspace', 'site_files') }}
),

-- The hosts whose files may govern a site: itself, and the same host with or without www.
candidates as materialized (
    select distinct
        site,
        unnest([site, if(site like 'www.%', site[5:], 'www.' || site)]) as owner_site
    from {{ source('workspace', 'page_sites') }}
),

-- An undated file counts as the newest if the user gave it, and else as the oldest. An address has no scheme.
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
    where site in (select candidates.owner_site from candidates)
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

-- A file at the end of a redirect counts as the first site's, as of the redirect's date.
files_of_sites as (
    select site, kind, recency, recency as file_recency, body_hash, url, date from fetches
    where kind <> 'redirect' and site in (select candidates.owner_site from candidates)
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
    from files_of_sites
    group by site, kind
),

-- A site's own file comes before that of the host with or without www.
chosen as (
    select candidates.site, latest.kind, arg_max(latest.file, latest.site = candidates.site) as file
    from candidates
    inner join latest on candidates.owner_site = latest.site
    group by candidates.site, latest.kind
)

select site, kind, file['body_hash'] as body_hash, file['url'] as file_url, file['date'] as file_date from chosen
