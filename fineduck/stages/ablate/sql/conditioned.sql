-- The columns that a variant's condition may read.
select *
from verdicts
inner join signals using (doc_key, id, language)
left join input_columns using (doc_key)
left join word_list_hits using (doc_key)
