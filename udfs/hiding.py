"""Keeps a library from importing a large one that it can do without."""

import multiprocessing
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def hidden_in_workers(module: str) -> Iterator[None]:
    """The library may remember that it found none, so a user's own process is left alone."""
    if module in sys.modules or multiprocessing.parent_process() is None:
        yield
        return
    sys.modules[module] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[module]
