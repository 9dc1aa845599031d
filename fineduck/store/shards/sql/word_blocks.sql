-- The `stored` signals with all hashes of their blocks. A filter for the rows that hold one would make
-- DuckDB expect a fifth of the documents, and join on the wrong side.
select
    language,
    block_doc_keys,
    block_spelled,
    block_words,
    block_counts,
    block_parts,
    list_transform(block_spelled[:block_unhashed], lambda word: md5_number_lower(word)) || block_hashes as listed
from stored
