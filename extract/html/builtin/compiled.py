"""What the extractor's kernels share: Numba's options, a search for a byte, and a hash of names."""

from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from fineduck.udfs.runtime import kernels

Array = NDArray[Any]
# One row of an array with named fields.
Record = Any
# Casts to 64 bits. In a kernel, `int` leaves a byte 8 bits wide.
widened: Any = np.int64

SEED = 0x811C9DC5

# The C library's search reads many bytes at a time. Addresses are passed as numbers.
_types: Any = numba.types
_memchr = _types.ExternalFunction("memchr", _types.intp(_types.intp, _types.int32, _types.intp))


def kernel(function: kernels.Function) -> kernels.Function:
    """A division by zero gives infinity or NaN, as in NumPy, and does not raise."""
    return kernels.kernel(function, nogil=False, error_model="numpy")


def inlined(function: kernels.Function) -> kernels.Function:
    return kernels.inlined(function, error_model="numpy")


@inlined
def find(xml: Array, byte: int, start: int, end: int) -> int:
    """Return the byte's first position from `start` on, or `end`."""
    first = widened(xml.ctypes.data)
    found = _memchr(first + start, np.int32(byte), end - start) if start < end else 0
    return int(found - first if found else end)


@inlined
def fold(state: int, value: int) -> int:
    """One step of FNV-1a. The model's weights refer to names by this hash."""
    return ((state ^ value) * 0x01000193) & 0xFFFFFFFF


def hashed(name: str) -> int:
    state = SEED
    for byte in name.encode():
        state = fold(state, byte)
    return state
