-- The first draws that fill the `budget`. One that overlaps evaluation text gives no token, and the last is cut short.
with

counted as (
    select draws.*, measured.is_overlapping, if(measured.is_overlapping, 0, measured.tokens) as tokens
    from draws
    inner join measured using (doc_key, is_edited)
),

running as (
    select *, sum(tokens) over (order by place) - tokens as tokens_before from counted
)

select
    doc_key,
    is_edited,
    place,
    is_overlapping,
    least(tokens, getvariable('budget') - tokens_before)::bigint as token_count
from running
where tokens_before < getvariable('budget')
