-- The `members`, each `weight` times, in the seed's order within their language.
-- A document has the same lot in every sample, so samples differ in what they hold and not by luck.
with

copies as (
    select *, unnest(range(weight)) as copy from members
),

lots as (
    select *, md5_number_lower(concat_ws(' ', getvariable('seed'), doc_key, copy)) as lot from copies
)

select
    * exclude (weight, copy, lot),
    row_number() over drawing as place,
    (sum(bytes) over drawing - bytes)::bigint as bytes_before
from lots
window drawing as (partition by language order by lot, doc_key, copy rows unbounded preceding)
