-- What became of the opted-out documents: one row for each signal, and a total whose signal is null.
select
    verdicts.language,
    opt_outs.signal,
    count(distinct verdicts.doc_key) filter (verdicts.kept) as kept,
    count(distinct verdicts.doc_key) filter (verdicts.filter_reason = 'opted_out') as removed,
    count(distinct verdicts.doc_key) filter (verdicts.filter_reason <> 'opted_out') as otherwise
from opt_outs
inner join verdicts on opt_outs.doc_key = verdicts.doc_key
group by grouping sets ((verdicts.language, opt_outs.signal), (verdicts.language))
