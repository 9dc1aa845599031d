select
    language,
    ablation,
    comparison,
    task,
    model,
    other_model,
    characters,
    other_characters,
    difference,
    low,
    high,
    worth,
    worth_low,
    worth_high,
    verdict
from ablation_differences
where is_control
order by ablation asc, comparison desc, task asc, difference asc, model asc
