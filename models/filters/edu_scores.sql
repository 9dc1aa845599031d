select doc_key, language, value as score, {{ rounded_score('value', 0, 5) }} as int_score, model
from {{ ref('scores') }}
where scorer = 'edu'
