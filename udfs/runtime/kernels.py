"""Numba, with compiled kernels cached per user so that nothing is written beside the install."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from llvmlite import ir
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.extending import intrinsic, register_jitable

from fineduck.udfs.runtime.hiding import hidden_in_workers

_config: Any = numba.config
if not _config.CACHE_DIR:
    _config.CACHE_DIR = str(platformdirs.user_cache_path("fineduck") / "kernels")

Function = TypeVar("Function", bound=Callable[..., object])

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class _Cache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba would first import all that it can compile, which takes most of a second.

        So a kernel must not hash a string: that needs a symbol from those imports.
        """
        rtsys.initialize(target_context)
        # Numba's array functions look for SciPy's matrix products, which no kernel uses.
        with hidden_in_workers("scipy.linalg"):
            return self._load_overload(sig, target_context)


def kernel(function: Function) -> Function:
    options: Any = {"nogil": True, "no_cfunc_wrapper": True}
    compiled: Any = numba.njit(**options)(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call, and that makes no array. That spares wrappers."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return register_jitable(**options)(function)


def _prefetch(_: Any, array: Any, at: Any) -> Any:
    """In a kernel, ask the processor to fetch an array's nth element while it does other work."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        number = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        # To be read, to be kept in every cache, and data rather than code.
        builder.call(function, [address, number(0), number(3), number(1)])
        return context.get_dummy_value()

    return numba.void(array, at), generate


prefetch: Any = intrinsic(_prefetch)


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
