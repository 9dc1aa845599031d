"""Trains the built-in extractor. Users never run this: the weights come with the package."""
