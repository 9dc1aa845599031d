"""Rebuilds the built-in language identifier from its data. See docs/extending.md."""
