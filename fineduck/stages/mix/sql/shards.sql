-- The checksum changes with anything that changes a shard's rows.
select
    shard,
    sum(token_count)::bigint as tokens,
    bit_xor(md5_number_lower(concat_ws(' ', doc_key, language, final_hash, token_count, tokens_before)))
        as checksum
from int_mix_rows
group by shard
order by shard
