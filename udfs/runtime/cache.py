"""The user's cache folder, for values and files that are slow to make. It is safe to delete.

An entry's key holds what the caller names, and also Python's version and that of every installed
package, so that no upgrade meets an old entry.
"""

import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import platformdirs
import xxhash

Value = TypeVar("Value")

_CHECKSUM_BYTES = 8
_SOURCE = (".py", ".sql", ".yml", ".js", ".css", ".html")


def root() -> Path:
    return platformdirs.user_cache_path("fineduck")


@cache
def installed() -> list[str]:
    """Return each installed package as `name-version`, without opening its metadata."""
    names = (name for top in sys.path if os.path.isdir(top) for name in os.listdir(top))
    return sorted({name.rpartition(".")[0] for name in names if name.endswith(".dist-info")})


@cache
def source_of(top: Path) -> str:
    """Return a fingerprint of a source file, or of those below a folder."""
    walked = os.walk(top, followlinks=True)
    paths = [os.path.join(at, name) for at, _, names in walked for name in names if name[0] != "."]
    digest = xxhash.xxh3_64()
    for path in sorted(paths) if top.is_dir() else [str(top)]:
        if path.endswith(_SOURCE):
            with open(path, "rb") as file:
                digest.update(os.fsencode(path.removeprefix(str(top))) + b"\0" + file.read())
    return digest.hexdigest()


def _entry(name: str, made_from: object, make: Callable[..., object]) -> Path:
    code = source_of(Path(make.__code__.co_filename))
    key = xxhash.xxh3_64_hexdigest(repr((made_from, code, installed(), sys.version)).encode())
    return root() / f"{name}-{key}"


@contextmanager
def _locked(entry: Path) -> Iterator[None]:
    """Processes that start together wait for the first, unless the cache is read-only."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):
            entry.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(f"{entry}.lock"))
        yield


def cached(name: str, made_from: object, make: Callable[[], Value]) -> Value:
    """Return the result of `make`. The source file that defines `make` is part of the key."""
    entry = _entry(name, made_from, make)
    if (body := _read(entry)) is None:
        with _locked(entry):
            if (body := _read(entry)) is None:
                body = pickle.dumps(make())
                with suppress(OSError):
                    entry.write_bytes(xxhash.xxh3_64_digest(body) + body)
    return cast(Value, pickle.loads(body))


def _read(entry: Path) -> bytes | None:
    """Return None for an entry that is missing, half written or damaged."""
    with suppress(OSError):
        stored = entry.read_bytes()
        if xxhash.xxh3_64_digest(body := stored[_CHECKSUM_BYTES:]) == stored[:_CHECKSUM_BYTES]:
            return body
    return None


def cached_folder(name: str, made_from: object, fill: Callable[[Path], object]) -> Path:
    """As `cached`, for files: return a folder that `fill` has filled."""
    entry = _entry(name, made_from, fill)
    if not entry.exists():
        with _locked(entry):
            if not entry.exists():
                unfinished = Path(tempfile.mkdtemp(".unfinished", dir=entry.parent))
                try:
                    fill(unfinished)
                    unfinished.rename(entry)
                finally:
                    shutil.rmtree(unfinished, ignore_errors=True)
    return entry
