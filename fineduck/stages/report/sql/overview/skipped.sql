-- A reason's detail may quote the input, so only its kind is shown.
select regexp_extract(reason, '^\w*') as reason, count(*) as records
from skipped_records
group by all
order by records desc, reason asc
