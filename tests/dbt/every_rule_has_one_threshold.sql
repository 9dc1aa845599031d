select steps.language, steps.step
from {{ ref('recipe_steps') }} as steps
left join {{ ref('thresholds') }} as thresholds
    on steps.language = thresholds.language and steps.step = thresholds.rule
where steps.is_rule
group by all
having
    count(thresholds.method || thresholds.source || thresholds.sample_size) <> 1
    or not bool_and(isfinite(thresholds.threshold))
