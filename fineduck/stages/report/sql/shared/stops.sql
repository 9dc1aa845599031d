-- One row per language, rule and value that its slider stops at: round values, and the present one.
with

-- The stops are at most one bar of the histogram apart.
grids as (
    select
        language,
        metric,
        pow(10, floor(log10(width))) as magnitude,
        magnitude * case when width >= 5 * magnitude then 5 when width >= 2 * magnitude then 2 else 1 end as stride,
        if(
            is_log,
            list_transform(
                range(2 * bins + 1),
                lambda half: round(printf('%.1e', pow(10, origin + half * width / 2) - 1)::double)
            ),
            list_transform(
                range(ceil(origin / stride)::bigint, floor((origin + bins * width) / stride)::bigint + 1),
                lambda multiple: round(multiple * stride, 6)
            )
        ) as places
    from histograms
)

select
    steps.language,
    steps.step,
    unnest(list_distinct(list_append(
        if(
            steps.is_ranked,
            list_transform(range(1, 21), lambda part: part / 20),
            -- `--set` refuses a score outside its scorer's range.
            list_filter(
                grids.places, lambda place: place between coalesce(scorers.low, 0) and coalesce(scorers.high, place)
            )
        ),
        steps.setting
    ))) as stop
from steps
inner join grids on steps.language = grids.language and steps.metric = grids.metric
left join workspace.scorers as scorers on steps.stage = scorers.scorer
