"""Numba, as the extractor uses it, and the hash that stands for a name in its kernels."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numpy.typing import NDArray

# Kernels are cached per user, so that nothing is written beside the install.
_config: Any = numba.config
_config.CACHE_DIR = _config.CACHE_DIR or str(platformdirs.user_cache_path("fineduck") / "kernels")

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., object])

SEED = 0x811C9DC5


def kernel(function: Function) -> Function:
    return cast(Function, numba.njit(cache=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """For a helper in an inner loop, where a call would count references to its arrays."""
    return cast(Function, numba.njit(cache=True, error_model="numpy", forceinline=True)(function))


@inlined
def find(xml: Array, byte: int, start: int, end: int) -> int:
    """Return where the byte next is, or `end`."""
    # An unsigned index spares the check for a negative one.
    for at in range(np.uint64(start), np.uint64(end)):
        if xml[at] == byte:
            return int(np.int64(at))
    return end


def _fold(state: int, value: int) -> int:
    """One step of FNV-1a. The weights name their cues by this hash."""
    return ((state ^ value) * 0x01000193) & 0xFFFFFFFF


fold = kernel(_fold)


def hashed(name: str, state: int = SEED) -> int:
    for byte in name.encode():
        state = _fold(state, byte)
    return state
