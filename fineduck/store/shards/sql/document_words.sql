with

-- The lists are picked by place, since an unnested one is read even when no query needs it.
placed as (
    select *, len(listed) as size, generate_subscripts(block_doc_keys, 1) as place from blocks
)

select
    block_doc_keys[place] as doc_key,
    language,
    list_transform(block_words[place], lambda number: listed[number - (place - 1) * size + 1]) as word_hashes,
    block_counts[place] as word_counts,
    list_transform(block_parts[place], lambda number: listed[number - (place - 1) * size + 1]) as part_hashes
from placed
