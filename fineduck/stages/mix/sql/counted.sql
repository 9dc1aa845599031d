-- The reached draws with their tokens. A text that finishing makes equal to one of validation has none.
select reached.*, if(validation.finished_hash is null, measured.tokens, 0) as tokens
from reached
inner join measured using (doc_key, final_hash)
left join validation on measured.finished_hash = validation.finished_hash
