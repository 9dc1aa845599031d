-- One row per language and metric, with counts in equal bins. The end bins take the outliers.
with

metrics as (
    select
        language,
        metric,
        list(step) as rules,
        min(threshold) as lowest_cut,
        max(threshold) as highest_cut,
        min(step_order) as place
    from steps
    where metric is not null
    group by all
),

all_readings as not materialized (
    select
        language,
        metric,
        if(list_has_any(readings.failed_steps, metrics.rules), 'failing', 'passing') as series,
        readings.value
    from readings
    inner join metrics using (language, metric)
    union all
    select language, metric, 'reference', unnest(sorted_values)
    from int_metric_samples
    where corpus = 'reference'
),

ranges as (
    select
        language,
        metric,
        any_value(metrics.place) as place,
        quantile_disc(all_readings.value, [0.005, 0.995]) as tails,
        least(tails[1], any_value(metrics.lowest_cut)) as inner_low,
        greatest(tails[2], any_value(metrics.highest_cut)) as inner_high,
        -- Some room, so that outliers lie visibly past a threshold.
        (inner_high - inner_low) / 8 as room,
        metric = 'language_score' as is_score,
        if(is_score, 0, least(inner_low, greatest(inner_low - room, min(all_readings.value)))) as low,
        if(is_score, 1, greatest(inner_high, least(inner_high + room, max(all_readings.value)))) as high,
        list_contains(getvariable('counts'), metric) as is_count,
        is_count and low >= 0 and high > 200 as is_log
    from all_readings
    inner join metrics using (language, metric)
    group by language, metric
),

-- Lengths span powers of ten, and are binned as log10(1 + count). Small counts get whole bins.
grids as (
    select
        language,
        metric,
        place,
        is_count,
        is_log,
        if(is_log, log10(1 + greatest(low, 0)), low) as scaled_low,
        if(is_log, log10(1 + greatest(high, 0)), high) - scaled_low as span,
        case
            when is_count and not is_log then greatest(1, ceil(span / 23))
            when span < 1e-4 then 0.01
            else round(span / 23, 7)
        end as width,
        round(if(is_count and not is_log, floor(scaled_low) - 0.5, scaled_low - width / 2), 7) as origin,
        greatest(floor((scaled_low + span - origin) / width)::bigint + 1, 6) as bins
    from ranges
),

binned as (
    select
        language,
        metric,
        all_readings.series,
        if(grids.is_log, log10(1 + greatest(all_readings.value, 0)), all_readings.value) as scaled,
        least(greatest(floor((scaled - grids.origin) / grids.width), 0), grids.bins - 1)::bigint as bin
    from all_readings
    inner join grids using (language, metric)
),

counted as (
    select
        language,
        metric,
        histogram(bin) filter (where series = 'passing') as passing,
        histogram(bin) filter (where series = 'failing') as failing,
        histogram(bin) filter (where series = 'reference') as reference
    from binned
    group by language, metric
)

select
    language,
    metric,
    grids.place,
    grids.is_count,
    grids.is_log,
    grids.origin,
    grids.width,
    grids.bins,
    counted.passing,
    counted.failing,
    counted.reference
from grids
inner join counted using (language, metric)
