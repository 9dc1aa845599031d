"""Mixes: a token budget across languages, shuffled and written for a trainer."""
