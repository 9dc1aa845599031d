select shard, bit_xor(md5_number(doc_key || kind || cause))::varchar as verdicts_hash
from verdicts
where cause is not null
group by shard
