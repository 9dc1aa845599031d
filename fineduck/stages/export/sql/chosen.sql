-- The exported documents without their texts. `hands` says which group of shards holds each.
select
    hands.hand,
    verdicts.doc_key,
    verdicts.language || if(verdicts.kept, '', '_removed') as subset,
    if(verdicts.kept, verdicts.split, 'train') as split,
    if(getvariable('rehydrate'), coalesce(verdicts.weight, 1), 1) as copies,
    verdicts.language,
    verdicts.kept,
    verdicts.minhash_cluster_size,
    verdicts.weight,
    scores.* exclude (doc_key, language),
    verdicts.filter_reason,
    kept_columns.extra
from hands
inner join verdicts on hands.doc_key = verdicts.doc_key
left join int_exported_scores as scores on verdicts.doc_key = scores.doc_key
left join kept_columns on verdicts.doc_key = kept_columns.doc_key
where not verdicts.is_withheld and (verdicts.kept or getvariable('removed'))
