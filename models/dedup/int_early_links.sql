{{ band_links(ref('int_early_buckets')) }}
