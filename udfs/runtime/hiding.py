"""Keeps a library from importing a large one that it can do without."""

import multiprocessing
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass


@dataclass(frozen=True)
class _Refusal:
    module: str

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == self.module:
            raise ModuleNotFoundError(f"No module named '{name}'", name=name)


def hidden_in_workers(module: str) -> AbstractContextManager[None]:
    """The main process may be a user's, and is left alone."""
    return hidden(module) if multiprocessing.parent_process() else nullcontext()


@contextmanager
def hidden(module: str) -> Iterator[None]:
    """Only for a process of our own, since the library may remember that it found none."""
    refusal = _Refusal(module)
    sys.meta_path.insert(0, refusal)
    try:
        yield
    finally:
        sys.meta_path.remove(refusal)
