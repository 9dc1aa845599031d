-- All that a variant has to train on.
select coalesce(sum(members.weight * counts.tokens), 0)::bigint as tokens
from int_variant_members as members
inner join workspace.token_counts as counts using (doc_key, final_hash)
where not counts.is_overlapping
