-- Each language's size in bytes, and the tokens in the part that has been counted.
with

whole as (
    select language, count(*) as documents, sum(bytes * weight)::bigint as bytes from int_mix_members
    group by language
),

parts as (
    select language, sum(bytes)::bigint as counted_bytes, sum(tokens)::bigint as counted_tokens
    from int_mix_counted
    group by language
),

held_out as (
    select language, sum(tokens)::bigint as tokens from int_mix_validation
    group by language
)

select whole.*, parts.counted_bytes, parts.counted_tokens, coalesce(held_out.tokens, 0) as validation_tokens
from whole
inner join parts on whole.language = parts.language
left join held_out on whole.language = held_out.language
order by whole.language
