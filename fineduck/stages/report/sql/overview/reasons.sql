select
    step,
    min(description) as description,
    bool_or(is_rule and metric is null) as is_condition,
    sum(removed) as removed
from steps
group by step
order by removed desc, step asc
