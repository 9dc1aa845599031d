-- The rows of the export, in the order of its files. Ordering by a hash shuffles them.
with

chosen as (
    select * from verdicts
    where kept or getvariable('removed')
),

finished as materialized (
    select
        chosen.language || if(chosen.kept, '', '_removed') as subset,
        if(chosen.kept, chosen.split, 'train') as split,
        chosen.doc_key,
        finish(if(chosen.kept, coalesce(documents.edited_text, documents.text), documents.text)) as text,
        documents.id,
        documents.dump,
        documents.url,
        strftime(documents.date, '%Y-%m-%dT%H:%M:%SZ') as date,
        documents.file_path,
        chosen.language[:3] as language,
        documents.language_score,
        chosen.language[5:] as language_script,
        chosen.minhash_cluster_size,
        documents.top_langs,
        chosen.weight,
        scores.* exclude (doc_key, language),
        chosen.filter_reason
    from documents
    inner join chosen on documents.doc_key = chosen.doc_key
    left join int_exported_scores as scores on chosen.doc_key = scores.doc_key
    -- What was taken down stays out of the removed subsets too.
    where chosen.filter_reason is distinct from 'blocked_url'
),

copied as (
    select
        *,
        unnest(range(if(getvariable('rehydrate'), coalesce(weight, 1), 1))) as copy
    from finished
)

select * exclude (doc_key, copy)
from copied
order by subset, split, md5_number_lower(doc_key::varchar || copy)
