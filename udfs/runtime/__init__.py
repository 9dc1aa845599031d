"""What the kernels share: Numba's set-up, the cache, and texts as arrays of code points."""
