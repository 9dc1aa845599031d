"""A reviewer labels documents, and a filter learns from the labels."""
