"""Values that are slow to make, kept in the user's cache folder between runs."""

import marshal
import os
import sys
import uuid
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
    if (value := read(path)) is None:
        from filelock import FileLock

        with ExitStack() as stack:
            # Workers that start together wait for the first.
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(f"{path}.lock"))
            if (value := read(path)) is None:
                write(path, value := make())
    return cast(Value, value)


def read(path: Path) -> Any:
    """Return None for a file that is missing or damaged."""
    with suppress(OSError):
        stored = memoryview(path.read_bytes())
        if xxhash.xxh3_64_digest(body := stored[_CHECKSUM_BYTES:]) == stored[:_CHECKSUM_BYTES]:
            return marshal.loads(body)
    return None


def write(path: Path, value: Any) -> None:
    body, unfinished = marshal.dumps(value), Path(f"{path}.{uuid.uuid4().hex}.unfinished")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished.write_bytes(xxhash.xxh3_64_digest(body) + body)
        os.replace(unfinished, path)
