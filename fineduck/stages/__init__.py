"""The stages, a folder each. None imports another; `workflows` puts them in order."""
