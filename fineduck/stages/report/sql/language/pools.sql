select
    rates.language,
    rates.min_cluster_size,
    rates.documents,
    round(rates.removal_rate, 4) as removal_rate,
    round(rates.overall_removal_rate, 4) as overall_removal_rate,
    weights.weight
from removal_rates as rates
asof left join rehydration_weights as weights
    on rates.language = weights.language and rates.min_cluster_size >= weights.min_cluster_size
order by rates.min_cluster_size
