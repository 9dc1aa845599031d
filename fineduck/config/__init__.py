"""Settings and their checks, conditions, seeds and language names."""
