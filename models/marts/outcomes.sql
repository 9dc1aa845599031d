select
    verdicts.language,
    verdicts.filter_reason,
    count(*) as documents,
    sum(if(verdicts.kept, documents.exported_words, documents.words))::bigint as words,
    sum(documents.exported_bytes)::bigint as bytes,
    coalesce(sum(verdicts.weight), 0)::bigint as weighted_documents,
    coalesce(sum(verdicts.weight * documents.exported_words), 0)::bigint as weighted_words,
    sum(documents.words)::bigint as extracted_words
from {{ ref('verdicts') }} as verdicts
inner join {{ as_exported(ref('stg_documents'), ref('int_passage_keepers')) }} as documents
    on verdicts.doc_key = documents.doc_key
group by all
