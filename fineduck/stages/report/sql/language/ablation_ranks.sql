select language, ablation, task, rank, model, step, seeds, score, deviation, gap, noise, within_noise_of
from ablation_ranks
order by ablation, task, rank, model
