"""Where compiled kernels are cached.

A compiled kernel holds the constants and functions that it uses from other files, but Numba checks
only the kernel's own file for changes. So each module's kernels get a folder that is keyed on its
source and on that of all the fineduck modules that it imports. The key has no path in it, so
installs of the same code share their kernels.
"""

import os
import re
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Self

import numba
import numpy as np
import regex
import xxhash

from fineduck.udfs.runtime.cache import root, source_of

# For each module, the kernels of this many versions of the code stay in the cache.
MOST_VERSIONS = 4

_INSTALL = Path(__file__).parents[3]
_IMPORT = re.compile(r"(?:from|import) (fineduck[\w.]*)(?: import (\([^)]*\)|.*))?")
# Some kernels hold tables of characters, which follow the Unicode of Python and of `regex`.
_VERSIONS = sys.version, numba.__version__, np.__version__, regex.__version__
_config: Any = numba.config


@cache
def _imported_by(source: Path) -> set[Path]:
    found = set()
    for module, names in _IMPORT.findall(source.read_text("utf-8")):
        path = _INSTALL.joinpath(*module.split("."))
        for each in (path, *(path / name for name in re.findall(r"\w+", names))):
            found |= {each.with_suffix(".py"), each / "__init__.py"}
    return set(filter(Path.is_file, found))


def sources_behind(source: Path) -> set[Path]:
    """Return this file, and those of fineduck that it imports, directly or not."""
    found, new = set(), {source}
    while new:
        found |= new
        new = {each for path in new for each in _imported_by(path)} - found
    return found


@cache
def _folder(module: str, source: str) -> Path | None:
    """Return the folder of a module's kernels, or None if it cannot be written."""
    code = sorted(map(source_of, sources_behind(Path(source))))
    top = Path(_config.CACHE_DIR, "fineduck") if _config.CACHE_DIR else root()
    folder = top / "kernels" / module / xxhash.xxh3_64_hexdigest(repr((code, _VERSIONS)).encode())
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        # The folder's time is that of its last use.
        os.utime(folder)
        by_last_use = sorted(folder.parent.iterdir(), key=os.path.getmtime)
        for old in by_last_use[:-MOST_VERSIONS]:
            shutil.rmtree(old, ignore_errors=True)
    return folder if os.access(folder, os.W_OK) else None


def can_cache(function: Callable[..., object]) -> bool:
    return _folder(function.__module__, function.__code__.co_filename) is not None


class Locator:
    """Tells Numba where to cache one kernel. Numba's NUMBA_CACHE_LOCATOR_CLASSES sets the methods."""

    def __init__(self, folder: Path, line: int) -> None:
        self._folder, self._line = folder, line

    @classmethod
    def from_function(cls, function: Callable[..., object], source: str) -> Self | None:
        folder = _folder(function.__module__, source)
        return cls(folder, function.__code__.co_firstlineno) if folder else None

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return str(self._line)
