"""Export: the kept text, finished, in FineWeb2's layout."""
