"""How fineduck compiles with Numba, and the hash function that its kernels share."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

from fineduck.udfs.runtime.kernel_cache import Locator, can_cache

Function = TypeVar("Function", bound=Callable[..., object])

GOLDEN = np.uint64(0x9E3779B97F4A7C15)

_config: Any = numba.config
_CONFIG_LOCK = threading.Lock()


def kernel(function: Function, nogil: bool = True, **options: Any) -> Function:
    """Compile a function on its first call, and cache the machine code on disk."""
    jit = numba.njit(nogil=nogil, cache=can_cache(function), **options)
    # Numba reads this setting only while it decorates. The user's own kernels must not see it.
    with _CONFIG_LOCK:
        users = _config.CACHE_LOCATOR_CLASSES
        _config.CACHE_LOCATOR_CLASSES = f"{Locator.__module__}.{Locator.__name__}"
        try:
            return cast(Function, jit(function))
        finally:
            _config.CACHE_LOCATOR_CLASSES = users


def inlined(function: Function, **options: Any) -> Function:
    """Compile a function into each kernel that calls it. Called from Python, it runs as Python."""
    return register_jitable(forceinline=True, **options)(function)


@kernel
def mix(state: np.uint64, value: np.uint64) -> np.uint64:
    """Fold a value into a running hash. Stored signatures depend on every bit of this."""
    state = (state ^ value) * GOLDEN
    return state ^ (state >> np.uint64(32))


@kernel
def run_hashes(words: np.ndarray, n: int) -> np.ndarray:
    """Return a hash of each run of n words."""
    hashes = np.full(max(len(words) - n + 1, 0), GOLDEN)
    for step in range(n):
        for at in range(len(hashes)):
            hashes[at] = mix(hashes[at], np.uint64(words[at + step]))
    return hashes
