"""Gives learned scores to documents."""
