"""Check: find what is missing or damaged, and clear the way for it to be made again."""
