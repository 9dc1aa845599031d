-- Each document of the `shard`, in its order, with the lines that the `chooser` lists for it.
select
    any_value(chooser.language) as language,
    list_sort(list_distinct(list(chooser.line_hash::ubigint))) as line_hashes
from shard
left join chooser on shard.doc_key = chooser.doc_key
group by shard.file_row_number
order by shard.file_row_number
