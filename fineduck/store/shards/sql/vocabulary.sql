select
    language,
    unnest(block_spelled) as word,
    unnest(list_slice(listed, 1, len(block_spelled))) as word_hash
from blocks
