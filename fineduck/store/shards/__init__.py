"""Stored documents and what is measured from them, in a file per shard."""
