select
    language,
    corpus,
    metric,
    len(sorted_values) as sample_size,
    telling_documents,
    round(list_avg(sorted_values), 8) as mean,
    round(list_stddev_pop(sorted_values), 8) as deviation,
    round({{ quantile_of('sorted_values', '0.1') }}, 8) as p10,
    round({{ quantile_of('sorted_values', '0.5') }}, 8) as median,
    round({{ quantile_of('sorted_values', '0.9') }}, 8) as p90
from {{ ref('int_metric_samples') }}
