"""Ingest: read each text once, into `documents/` and `signals/`."""
