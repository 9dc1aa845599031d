"""Keeps a library from importing a large one that it can do without."""

import multiprocessing
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class _Refusal:
    module: str

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == self.module:
            raise ModuleNotFoundError(f"No module named '{name}'", name=name)


@contextmanager
def hidden_in_workers(module: str) -> Iterator[None]:
    """The library may remember that it found none, so the main process is left alone."""
    refusal = _Refusal(module if multiprocessing.parent_process() else "")
    sys.meta_path.insert(0, refusal)
    try:
        yield
    finally:
        sys.meta_path.remove(refusal)
