"""Trains the junk scores: the small model, the heads of the encoder, and the table of their reach."""
