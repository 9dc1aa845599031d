select language, step, metric, direction, threshold, top_share, method, source, sample_size, removed
from steps
where is_rule
order by step_order
