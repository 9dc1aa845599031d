"""A workspace on disk: where things are, its lock, shards and tables, and views over them."""
