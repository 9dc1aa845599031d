"""Finds the documents that share a run of words with a benchmark's items."""
