with

affected as (
    select
        url_host(url) as host,
        count(*) as flipped,
        count(*) filter (where change = 'gained') as documents_gained,
        count(*) filter (where change = 'lost') as documents_lost
    from flips
    where host is not null and change in ('gained', 'lost')
    group by host
    order by flipped desc, host asc
    limit 10
),

kept as (
    select host, sum(documents) as documents_before from built.domains
    where host in (select host from affected)
    group by host
)

select host, coalesce(kept.documents_before, 0) as documents_before, affected.documents_gained, affected.documents_lost
from affected
left join kept using (host)
order by affected.flipped desc, host asc
