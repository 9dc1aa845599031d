select doc_key
from (
    select doc_key, 1 as documents, 0 as verdicts from {{ ref('stg_documents') }}
    union all
    select doc_key, 0, 1 from {{ ref('verdicts') }}
)
group by doc_key
having sum(documents) <> 1 or sum(verdicts) <> 1
