select
    language,
    ablation,
    task,
    model,
    list(step order by step) as steps,
    list(round(mean, 5) order by step) as means,
    list(round(lowest, 5) order by step) as lowest,
    list(round(highest, 5) order by step) as highest
from ablation_curves
group by language, ablation, task, model
order by ablation, task, model
