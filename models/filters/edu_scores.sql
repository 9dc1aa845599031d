select
    doc_key,
    language,
    score,
    round_even(least(greatest(score, 0), 5), 0)::bigint as int_score,
    model
from {{ source('workspace', 'edu_scores') }}
