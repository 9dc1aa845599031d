select doc_key from {{ ref('verdicts') }}
where
    kept <> (filter_reason is null)
    or kept <> (weight is not null)
    or (kept and ((len(failed_rules) > 0 and rescued_by is null) or split is null or weight < 1))
    or (kept and is_withheld)
    or (split = 'test' and weight > 1)
    or (filter_reason is not distinct from 'duplicate') <> (duplicate_of is not null)
