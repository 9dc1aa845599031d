"""Rebuilds the built-in language identifier from its data. See docs/languages.md."""
