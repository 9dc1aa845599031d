"""Ablations: variants of a corpus, identical models trained on each, and how they rank."""
