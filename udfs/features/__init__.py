"""Features of a text, for the learned scores."""
