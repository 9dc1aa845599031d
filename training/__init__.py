"""Builds the models that the wheel ships. It is not in the wheel itself."""
