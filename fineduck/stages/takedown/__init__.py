"""Takedowns: which documents a name means, their copies, and the files that still hold them."""
