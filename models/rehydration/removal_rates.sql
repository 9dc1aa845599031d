with recursive

by_size as (
    select
        language,
        minhash_cluster_size as cluster_size,
        count(*) as documents,
        count(filter_reason) as removed
    from {{ ref('int_documents_decided') }}
    where is_survivor
    group by all
),

-- Pooled from the largest size down. As in the FineWeb2 paper, the first pool is the 0.1% in the largest clusters.
sizes as (
    select
        by_size.*,
        row_number() over (partition by by_size.language order by by_size.cluster_size desc) as place,
        ceil(0.001 * sum(by_size.documents) over (partition by by_size.language)) as tail_documents,
        settings.min_documents
    from by_size
    cross join {{ source('workspace', 'weight_settings') }} as settings
),

-- A pool closes once it is large enough that a single page cannot set its rate.
pooled as (
    select language, place, 1 as pool, documents as gathered from sizes
    where place = 1
    union all
    select
        language,
        place,
        if(is_closed, pool + 1, pool),
        if(is_closed, 0, gathered) + documents
    from (
        select
            sizes.language,
            sizes.place,
            sizes.documents,
            pooled.pool,
            pooled.gathered,
            pooled.gathered >= greatest(sizes.min_documents, if(pooled.pool = 1, sizes.tail_documents, 0)) as is_closed
        from pooled
        inner join sizes on pooled.language = sizes.language and pooled.place + 1 = sizes.place
    )
),

-- Only the last pool can be left too small; it joins the one before.
closed as (
    select
        sizes.*,
        pooled.pool - (sum(sizes.documents) over (partition by language, pooled.pool) < sizes.min_documents)::int
            as pool
    from sizes
    inner join pooled using (language, place)
)

select
    language,
    min(cluster_size) as min_cluster_size,
    sum(documents)::bigint as documents,
    sum(removed) / sum(documents) as removal_rate,
    sum(sum(removed)) over (partition by language) / sum(sum(documents)) over (partition by language)
        as overall_removal_rate
from closed
group by language, pool
