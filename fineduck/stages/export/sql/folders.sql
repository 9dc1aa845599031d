-- One row per folder of the export, in their order, with a guess at the bytes of its rows.
with

sizes as (
    select language, filter_reason is null as kept, sum(bytes) / sum(documents) as mean_bytes from outcomes
    group by all
)

select
    row_number() over (order by chosen.subset, chosen.split) - 1 as folder,
    chosen.subset,
    chosen.split,
    -- The columns beside the text take about 400 bytes.
    sum(chosen.copies * (sizes.mean_bytes + 400))::bigint as bytes
from chosen
inner join sizes on chosen.language = sizes.language and (chosen.filter_reason is null) = sizes.kept
group by chosen.subset, chosen.split
