-- The exported documents with their scores and kept columns, and the partition of shards that holds each.
select
    partitions.partition_number,
    exported.*,
    scores.* exclude (doc_key, language),
    kept_columns.extra
from partitions
inner join int_exported_documents as exported on partitions.doc_key = exported.doc_key
left join int_exported_scores as scores on exported.doc_key = scores.doc_key
left join kept_columns on exported.doc_key = kept_columns.doc_key
