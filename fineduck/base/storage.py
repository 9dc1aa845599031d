"""Files that appear whole or not at all, and fingerprints of what they were made from."""

import json
import os
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import xxhash

from fineduck.base.errors import REPAIR, FineduckError

Content = TypeVar("Content")

TEMPORARY = ".unfinished"
# A file's times move in ticks, so two versions of it that are closer than this may look alike.
_TICK_NS = 20_000_000


@lru_cache(1 << 16)
def below(folder: Path | str, name: str) -> Path:
    """A command names each stored file many times, and making a path takes longer than its `stat`."""
    return Path(folder, name)


class Parsed:
    """What has been read from files, kept until they change. Callers must not change it."""

    def __init__(self) -> None:
        self._known: dict[Path, tuple[object, Any]] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """Another process reads for itself."""
        return Parsed, ()

    def of(self, path: Path, read: Callable[[Path], Content]) -> Content:
        now, status = time.time_ns(), os.stat(path)
        version = (status.st_ino, status.st_size, status.st_ctime_ns)
        known = self._known.get(path)
        if not known or known[0] != version:
            known = self._known[path] = (
                now - status.st_ctime_ns > _TICK_NS and version,
                read(path),
            )
        content: Content = known[1]
        return content


@contextmanager
def replacing(path: Path, move: Callable[[Path, Path], object] | None = None) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{uuid.uuid4().hex}{TEMPORARY}")
    try:
        yield temporary
        move(temporary, path) if move else move_all({temporary: path})
    finally:
        temporary.unlink(missing_ok=True)


def move_all(targets: Mapping[Path, Path]) -> None:
    # Without the flush, a power cut could leave an empty file under the final name.
    for source in targets:
        with source.open("rb") as file:
            os.fsync(file.fileno())
    for source, target in targets.items():
        source.replace(target)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=1, sort_keys=True))


def read_json(path: Path) -> dict[str, Any]:
    """A file that is not there yet is empty."""
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError):
        raise FineduckError(
            f"{path} is damaged. {REPAIR} If that leaves it so, delete it."
        ) from None


def fingerprint(*values: object) -> str:
    return xxhash.xxh3_64_hexdigest(json.dumps(values, sort_keys=True, default=str).encode())


def checksum(path: Path | str) -> str:
    digest = xxhash.xxh3_128()
    with open(path, "rb") as file:
        while block := file.read(1 << 22):
            digest.update(block)
    return digest.hexdigest()
