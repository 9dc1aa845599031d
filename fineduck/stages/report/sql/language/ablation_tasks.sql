select
    language,
    ablation,
    task,
    baseline,
    higher_is_better,
    printf('%.2f', monotonicity) as monotonicity,
    -- As text, since seeds that agree make these infinite, which JSON cannot say.
    printf('%.1f', signal_to_noise) as signal_to_noise,
    printf('%.1f', non_randomness) as non_randomness,
    printf('%.2f', ordering_consistency) as ordering_consistency,
    ablation in (select ablation from workspace.ablation_scores where block_bits is not null) as is_counted,
    is_selected,
    rejected_for
from ablation_tasks
order by ablation asc, higher_is_better asc, is_selected desc, task asc
