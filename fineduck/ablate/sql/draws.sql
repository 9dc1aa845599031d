-- A variant's documents, each `weight` times, in the seed's order, as far as `reach` bytes.
-- A document has the same lot in every variant, so variants differ in what they hold and not by luck.
with

copies as (
    select doc_key, is_edited, bytes, unnest(range(weight)) as copy from members
),

lots as (
    select *, md5_number_lower(concat_ws(' ', getvariable('seed'), doc_key, copy)) as lot from copies
),

placed as (
    select
        doc_key,
        is_edited,
        row_number() over drawing as place,
        sum(bytes) over drawing - bytes as bytes_before
    from lots
    window drawing as (order by lot, doc_key, copy rows unbounded preceding)
)

select doc_key, is_edited, place from placed
where bytes_before < getvariable('reach')
