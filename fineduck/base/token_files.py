"""Megatron's indexed data set: `PREFIX.bin` holds the ids, and `PREFIX.idx` the documents' places."""

import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from fineduck.base import storage

_TYPE_CODES = {"<u2": 8, "<i4": 4}


def type_for(vocabulary: int) -> str:
    """Return the NumPy type of the ids, by Megatron's own limit."""
    return "<u2" if vocabulary < 65_500 else "<i4"


def paths(prefix: Path) -> tuple[Path, Path]:
    """Return the file of the ids, and its index."""
    return Path(f"{prefix}.bin"), Path(f"{prefix}.idx")


@contextmanager
def writing(prefix: Path, kind: str) -> Iterator[Callable[[Sequence[int]], None]]:
    """Yield a function to call with each document's tokens."""
    data, index = paths(prefix)
    lengths: list[int] = []
    with storage.replacing(data) as temporary, temporary.open("wb") as file:

        def append(tokens: Sequence[int]) -> None:
            file.write(np.array(tokens, kind).tobytes())
            lengths.append(len(tokens))

        yield append

    sizes = np.array(lengths, "<i8")
    with storage.replacing(index) as temporary, temporary.open("wb") as file:
        # A version, the type, and the counts of sequences and of the documents' boundaries.
        file.write(
            b"MMIDIDX\0\0" + struct.pack("<QBQQ", 1, _TYPE_CODES[kind], len(sizes), len(sizes) + 1)
        )
        file.write(sizes.astype("<i4").tobytes())
        file.write(((sizes.cumsum() - sizes) * np.dtype(kind).itemsize).astype("<i8").tobytes())
        file.write(np.arange(len(sizes) + 1, dtype="<i8").tobytes())
