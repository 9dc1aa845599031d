with

derived as (
    select
        language,
        sum(documents)::bigint as deduplicated_documents,
        if(sum(documents) < 1000, 0, least(0.01, 100000 / sum(documents))) as test_share
    from {{ ref('removal_rates') }}
    group by language
)

select
    language,
    derived.deduplicated_documents,
    coalesce(frozen.test_share, derived.test_share) as test_share,
    if(frozen.test_share is null, 'crawl', 'frozen') as source
from derived
left join {{ source('workspace', 'frozen_test_shares') }} as frozen using (language)
