"""Values that are slow to make, kept in the user's cache folder between runs."""

import marshal
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import platformdirs
import xxhash

Value = TypeVar("Value")

_CHECKSUM_BYTES = 8


def kept(name: str, made_from: object, make: Callable[[], Value]) -> Value:
    """Return what `make` does, which must be of Python's plain types.

    It is called again if `made_from` or Python has changed, or if the cache is damaged or read-only.
    """
    key = xxhash.xxh3_64_hexdigest(repr((made_from, sys.version)).encode())
    path = platformdirs.user_cache_path("fineduck") / f"{name}-{key}"
    if (value := _read(path)) is None:
        from filelock import FileLock

        with ExitStack() as stack:
            # Workers that start together wait for the first.
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(f"{path}.lock"))
            if (value := _read(path)) is None:
                _write(path, value := make())
    return cast(Value, value)


def _read(path: Path) -> Any:
    with suppress(OSError):
        stored = memoryview(path.read_bytes())
        if xxhash.xxh3_64_digest(body := stored[_CHECKSUM_BYTES:]) == stored[:_CHECKSUM_BYTES]:
            return marshal.loads(body)
    return None


def _write(path: Path, value: Any) -> None:
    body, unfinished = marshal.dumps(value), Path(f"{path}.unfinished")
    with suppress(OSError):
        unfinished.write_bytes(xxhash.xxh3_64_digest(body) + body)
        os.replace(unfinished, path)
