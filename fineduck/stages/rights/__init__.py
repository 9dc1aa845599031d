"""Applies robots.txt and tdmrep.json to the documents."""
