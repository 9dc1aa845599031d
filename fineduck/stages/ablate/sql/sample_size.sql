-- The checksum changes with anything that changes the sample's rows.
select
    count(distinct doc_key) filter (where not is_overlapping) as documents,
    count(distinct doc_key) filter (where is_overlapping) as overlapping_documents,
    coalesce(sum(token_count), 0)::bigint as tokens,
    bit_xor(md5_number_lower(concat_ws(' ', doc_key, final_hash, place, token_count))) as checksum
from int_variant_sample
