select language, metric, is_count, is_log, origin, width, bins, passing, failing, reference
from histograms
order by place
