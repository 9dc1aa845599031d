{{ band_links(ref('int_late_buckets')) }}
