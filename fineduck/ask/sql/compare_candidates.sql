select signals.*, verdicts.* exclude (doc_key, id, language)
from signals
inner join verdicts on signals.doc_key = verdicts.doc_key
