"""Megatron's indexed data set: `tokens.bin` holds the ids, and `tokens.idx` the documents' places."""

import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from fineduck.base import storage

TOKENS, INDEX = "tokens.bin", "tokens.idx"
_TYPE_CODES = {"<u2": 8, "<i4": 4}


def type_for(vocabulary: int) -> str:
    """The limit is Megatron's own."""
    return "<u2" if vocabulary < 65_500 else "<i4"


@contextmanager
def writing(folder: Path, kind: str) -> Iterator[Callable[[list[int]], None]]:
    """Yield a function to call with each document's tokens."""
    lengths: list[int] = []
    with storage.replacing(folder / TOKENS) as temporary, temporary.open("wb") as file:

        def append(tokens: list[int]) -> None:
            file.write(np.array(tokens, kind).tobytes())
            lengths.append(len(tokens))

        yield append

    sizes = np.array(lengths, "<i8")
    with storage.replacing(folder / INDEX) as temporary, temporary.open("wb") as file:
        # A version, the type, and the counts of sequences and of the documents' boundaries.
        file.write(
            b"MMIDIDX\0\0" + struct.pack("<QBQQ", 1, _TYPE_CODES[kind], len(sizes), len(sizes) + 1)
        )
        file.write(sizes.astype("<i4").tobytes())
        file.write(((sizes.cumsum() - sizes) * np.dtype(kind).itemsize).astype("<i8").tobytes())
        file.write(np.arange(len(sizes) + 1, dtype="<i8").tobytes())
