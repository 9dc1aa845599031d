select language, unnest(block_spelled) as word, unnest(hashes[:len(block_spelled)]) as word_hash from blocks
