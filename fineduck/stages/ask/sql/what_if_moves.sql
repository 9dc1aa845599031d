select change, reason_before, reason_after, count(*) as documents
from flips
where change <> 'edited'
group by all
order by change asc, documents desc, reason_before asc, reason_after asc
