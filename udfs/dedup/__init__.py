"""Hashes that find shared text: MinHash bands, and runs of words."""
