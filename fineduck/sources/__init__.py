"""What a build reads beside the shards. `all.py` lists the sources."""
