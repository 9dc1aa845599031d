select verdicts.*, labelled.label
from verdicts
left join int_documents_labelled as labelled on verdicts.doc_key = labelled.doc_key
where verdicts.doc_key = getvariable('key')::uuid
