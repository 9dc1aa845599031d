-- A key is a hash, so the lowest keys are a fair sample.
select change, doc_key, language, ranks_before, ranks_after, coalesce(reason_after, reason_before) as rule
from flips
where change in ('gained', 'lost') and doc_key is not null
qualify row_number() over (partition by change order by doc_key) <= getvariable('most')
