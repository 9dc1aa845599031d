select doc_key, language, mark.first_character, mark.last_character, null::uuid as kept_in
from (select doc_key, language, least_width, unnest(wrap_marks) as mark from {{ ref('int_repairable') }})
where mark.width >= least_width
