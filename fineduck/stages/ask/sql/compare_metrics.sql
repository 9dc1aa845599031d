with

-- A key is a hash, so the lowest keys are a fair sample.
sampled as (
    select true as is_good, unnest(min(doc_key, getvariable('most'))) as doc_key from sets
    where is_good
    union all
    select false, unnest(min(doc_key, getvariable('most'))) from sets
    where is_bad
),

wide as (
    select sampled.is_good, columns(lambda name: list_contains(getvariable('metrics'), name))::double
    from candidates
    inner join sampled on candidates.doc_key = sampled.doc_key
),

measured as materialized (
    select * from wide
    unpivot (value for metric in (columns(* exclude (is_good))))
),

spreads as (
    select
        metric,
        median(value) filter (where is_good) as good_median,
        median(value) filter (where not is_good) as bad_median,
        -- Both sets weigh the same, whatever their sizes. The gap between them counts too, so
        -- that a metric which is constant within each set has a spread.
        sqrt(
            (var_pop(value) filter (where is_good) + var_pop(value) filter (where not is_good)) / 2
            + pow(avg(value) filter (where is_good) - avg(value) filter (where not is_good), 2) / 4
        ) as deviation
    from measured
    group by metric
    having count(distinct is_good) = 2
),

counted as (
    select metric, value, count(*) filter (where is_good) as good, count(*) filter (where not is_good) as bad
    from measured
    where metric in (select metric from spreads)
    group by all
),

-- Both sets' cumulative distributions, as step functions that are constant up to the next value.
steps as materialized (
    select
        metric,
        value,
        lead(value) over rising as next_value,
        sum(good) over rising / sum(good) over (partition by metric) as good_share,
        sum(bad) over rising / sum(bad) over (partition by metric) as bad_share
    from counted
    window rising as (partition by metric order by value)
),

distances as (
    select metric, coalesce(sum(abs(good_share - bad_share) * (next_value - value)), 0) as raw_distance
    from steps
    group by metric
),

widest_gaps as (
    select *, if(bad_share > good_share, 'below', 'above') as direction
    from steps
    where good_share <> bad_share
    qualify row_number() over (partition by metric order by round(abs(good_share - bad_share), 12) desc, value asc) = 1
),

cuts as (
    select
        metric,
        direction,
        -- The shortest number between the two values.
        list_filter(
            list_transform(range(-9, 18), lambda digits: round((value + next_value) / 2, digits::int)),
            lambda number: number > value and number < next_value
        )[1] as cut,
        if(direction = 'below', good_share, 1 - good_share) as good_removed,
        if(direction = 'below', bad_share, 1 - bad_share) as bad_removed
    from widest_gaps
),

rules as (
    select metric, direction, list(distinct step order by step) as rules
    from recipe_steps
    group by all
)

select
    metric,
    round(if(spreads.deviation > 0, distances.raw_distance / spreads.deviation, 0), 6) as distance,
    round(distances.raw_distance, 9) as raw_distance,
    spreads.good_median,
    spreads.bad_median,
    direction,
    cuts.cut,
    round(cuts.good_removed, 6) as good_removed,
    round(cuts.bad_removed, 6) as bad_removed,
    coalesce(rules.rules, []) as rules
from distances
inner join spreads using (metric)
left join cuts using (metric)
left join rules using (metric, direction)
order by distance desc, metric asc
