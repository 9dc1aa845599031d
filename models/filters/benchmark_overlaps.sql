select doc_key, documents.language, shared.benchmark, shared.item, shared.shared_ngrams
from {{ source('workspace', 'benchmark_overlaps') }} as shared
inner join {{ ref('stg_documents') }} as documents using (doc_key)
