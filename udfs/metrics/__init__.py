"""Measurements of a text. `definitions.py` lists them."""
