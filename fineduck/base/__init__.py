"""Errors, messages, atomic files, hub downloads and worker processes."""
