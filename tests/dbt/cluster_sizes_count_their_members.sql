select coalesce(duplicate_of_key, doc_key) as survivor_key
from {{ ref('verdicts') }}
where minhash_cluster_size > 1 or duplicate_of_key is not null
group by survivor_key
having
    count(*) <> min(minhash_cluster_size)
    or count(*) <> max(minhash_cluster_size)
    or count(*) <> count(duplicate_of_key) + 1
