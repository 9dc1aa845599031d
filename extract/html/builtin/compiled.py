"""Numba, as the extractor uses it, and the hash that stands for a name in its kernels."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numpy.typing import NDArray

# Kernels are cached per user, so that nothing is written beside the install.
_config: Any = numba.config
_njit: Any = numba.njit
_config.CACHE_DIR = _config.CACHE_DIR or str(platformdirs.user_cache_path("fineduck") / "kernels")

Array = NDArray[Any]
# One row of an array with named fields.
Record = Any
# In a kernel, `int` would leave a byte a byte.
widened: Any = np.int64
Function = TypeVar("Function", bound=Callable[..., object])

SEED = 0x811C9DC5
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}

# The C library's search takes many bytes at a step. Addresses are passed as numbers.
_types: Any = numba.types
_memchr = _types.ExternalFunction("memchr", _types.intp(_types.intp, _types.int32, _types.intp))


def kernel(function: Function) -> Function:
    return cast(Function, _njit(cache=True, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """For a helper that only kernels call: it compiles faster, and counts no references."""
    return cast(Function, _njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


@inlined
def find(xml: Array, byte: int, start: int, end: int) -> int:
    """Return where the byte next is, or `end`."""
    first = widened(xml.ctypes.data)
    found = _memchr(first + start, np.int32(byte), end - start) if start < end else 0
    return int(found - first if found else end)


def _fold(state: int, value: int) -> int:
    """One step of FNV-1a. The weights name their cues by this hash."""
    return ((state ^ value) * 0x01000193) & 0xFFFFFFFF


fold = inlined(_fold)


def hashed(name: str) -> int:
    state = SEED
    for byte in name.encode():
        state = _fold(state, byte)
    return state
