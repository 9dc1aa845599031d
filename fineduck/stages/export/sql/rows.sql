-- The unfinished rows in one hand of shards. Each copy has a place, and ordering by that hash shuffles them.
select
    if(chosen.kept, coalesce(documents.edited_text, documents.text), documents.text) as text,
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
    chosen.* exclude (hand, doc_key, subset, split, copies, language, kept, minhash_cluster_size),
    documents.source,
    chosen.language as label,
    folders.folder,
    list_transform(range(chosen.copies), lambda number: md5_number_lower(chosen.doc_key::varchar || number)) as places
from documents
inner join chosen on documents.doc_key = chosen.doc_key
inner join folders on chosen.subset = folders.subset and chosen.split = folders.split
where chosen.hand = getvariable('hand')
