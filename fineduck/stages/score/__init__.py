"""Score: a scorer reads the documents that pass all else."""
