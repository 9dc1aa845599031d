"""Compiled kernels for a copy of the code, which would take a minute and a half to compile its own."""

import shutil
from pathlib import Path

import numba
from numba.core.caching import UserProvidedCacheLocator

import fineduck.udfs.runtime.kernels  # noqa: F401 (it sets the cache's folder)
from tests.support import ROOT


def lend(copy, cache):
    """Numba files them by the source's folder, and takes only those whose source is the same."""
    place = UserProvidedCacheLocator.get_suitable_cache_subpath
    for source in (
        path
        for top in ("udfs", "extract")
        for path in (ROOT / "fineduck" / top).rglob("__init__.py")
    ):
        if (own := Path(numba.config.CACHE_DIR, place(source))).exists():
            lent = cache / place(copy / source.relative_to(ROOT))
            shutil.copytree(own, lent, ignore=shutil.ignore_patterns("*.tmp.*"))
