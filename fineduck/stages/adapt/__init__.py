"""Adapt: references, identifiers and frozen values for a language."""
