select step, min(description) as description, sum(removed) as removed
from steps
group by step
order by removed desc, step asc
