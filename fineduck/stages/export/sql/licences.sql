-- The licences that the kept documents declare.
select verdicts.language, signals.licence_name, count(*) as documents
from verdicts
inner join workspace.signals as signals on verdicts.doc_key = signals.doc_key
where verdicts.kept and signals.licence_name is not null
group by all
