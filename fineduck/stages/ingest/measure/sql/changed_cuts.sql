-- The `stored` documents whose cuts are not those `chosen` now, with the new ones.
with

wanted as (
    select
        doc_key,
        list_sort(list(struct_pack(first_character, last_character, repair, kept_in := kept_in::varchar))) as cuts
    from chosen
    group by doc_key
)

select parse_filename(stored.filename, true) as shard, stored.file_row_number as row, wanted.cuts
from stored
left join wanted on stored.doc_key = wanted.doc_key
where list_contains(getvariable('languages'), stored.language) and stored.cuts is distinct from wanted.cuts
