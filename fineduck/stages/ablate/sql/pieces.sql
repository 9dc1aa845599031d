-- What a count model reads before each of its `steps`, file by file. A document that spans a step is cut there.
-- All copies of a document are in one of the `groups`, in every variant and under every seed.
with

sampled as (
    select *, sum(token_count) over (order by place) - token_count as tokens_before from int_variant_sample
    where token_count > 0
),

steps as (
    select step, lag(step, 1, 0) over (order by step) as previous
    from (select unnest(getvariable('steps')::bigint[]) as step)
),

pieces as (
    select
        steps.step,
        counts.file,
        counts.file_row,
        greatest(steps.previous - sampled.tokens_before, 0)::bigint as piece_start,
        least(steps.step - sampled.tokens_before, sampled.token_count)::bigint as piece_end,
        (md5_number_lower(sampled.doc_key::varchar) % getvariable('groups'))::bigint as piece_group
    from sampled
    inner join workspace.token_counts as counts using (doc_key, final_hash)
    cross join steps
    where piece_start < piece_end
)

select * from pieces
order by step, file, file_row
