-- All that a variant has, and the tokens of that which it may train on.
select
    count(*) as documents,
    count(*) filter (where counts.is_overlapping) as overlapping,
    coalesce(sum(members.weight * counts.tokens) filter (where not counts.is_overlapping), 0)::bigint as tokens
from int_variant_members as members
inner join workspace.token_counts as counts using (doc_key, final_hash)
