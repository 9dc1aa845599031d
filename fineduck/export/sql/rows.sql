-- The rows of the export, in the order of its files. Ordering by a hash shuffles them.
with

chosen as (
    select * from verdicts
    -- What was taken down, or may not be used, stays out of the removed subsets too.
    where kept or (getvariable('removed') and filter_reason not in ('blocked_url', 'opted_out', 'no_open_licence'))
),

finished as materialized (
    select
        chosen.language || if(chosen.kept, '', '_removed') as subset,
        if(chosen.kept, chosen.split, 'train') as split,
        chosen.doc_key,
        finish_document(
            if(chosen.kept, coalesce(documents.edited_text, documents.text), documents.text),
            documents.url,
            chosen.language,
            list_contains(getvariable('masked_widely'), chosen.language)
        ) as document,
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
        chosen.filter_reason,
        documents.source,
        kept_columns.extra
    from documents
    inner join chosen on documents.doc_key = chosen.doc_key
    left join int_exported_scores as scores on chosen.doc_key = scores.doc_key
    left join kept_columns on chosen.doc_key = kept_columns.doc_key
),

copied as (
    select
        struct_extract(document, 'text') as text,
        * exclude (document) replace (
            -- An id may be the URL, or be made of it.
            coalesce(replace(id, url, struct_extract(document, 'url')), id) as id,
            struct_extract(document, 'url') as url
        ),
        struct_extract(document, 'masked') as masked,
        unnest(range(if(getvariable('rehydrate'), coalesce(weight, 1), 1))) as copy
    from finished
)

select
    * exclude (doc_key, copy),
    copy = 0 as is_first_copy
from copied
order by subset, split, md5_number_lower(doc_key::varchar || copy)
