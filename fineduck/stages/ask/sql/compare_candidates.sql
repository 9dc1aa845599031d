select *
from signals
inner join (select * exclude (id, language) from verdicts) as verdicts using (doc_key)
left join input_columns using (doc_key)
left join word_list_hits using (doc_key)
