-- The rows in their published columns, before masking. Each copy has a place, and sorting by that hash shuffles them.
select
    texts.text,
    texts.id,
    texts.dump,
    texts.url,
    strftime(texts.date, '%Y-%m-%dT%H:%M:%SZ') as date,
    texts.file_path,
    texts.language[:3] as language,
    texts.language_score,
    texts.language[5:] as language_script,
    texts.minhash_cluster_size,
    texts.top_langs,
    -- This leaves the weight, the scores, the kept columns and the source.
    texts.* exclude (
        text, id, dump, url, date, file_path, language, language_score, minhash_cluster_size, top_langs,
        partition_number, doc_key, subset, split, copies, is_edited, filter_reason
    ),
    texts.filter_reason,
    texts.language as label,
    folders.folder,
    list_transform(range(texts.copies), lambda number: md5_number_lower(texts.doc_key || number)) as places
from texts
inner join folders on texts.subset = folders.subset and texts.split = folders.split
