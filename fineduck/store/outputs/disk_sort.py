"""Sorts rows on disk. DuckDB's sort holds too many long texts in memory at once.

The rows are divided into files, the piles, by ranges of their first key. Each is sorted when it is read.
"""

import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

# With more piles in one pass, each write would hold only a few rows.
MOST_PILES = 1024


class Piles:
    """The first of the `keys` is an integer column. A pile has about `pile_bytes`, and at most twice that."""

    def __init__(self, keys: Sequence[str], pile_bytes: int, scratch: Path) -> None:
        self._keys, self._pile_bytes, self._scratch = keys, pile_bytes, scratch
        self._paths: list[Path] = []
        # The number of each pile's first row, and at the end the count of all rows.
        self._starts = [0]
        # Readers of neighbouring small ranges need the same pile.
        self._cached = lru_cache(2)(self._sorted)

    def fill(self, batches: Iterable[pa.RecordBatch], span: range, likely_bytes: int) -> None:
        """Store rows whose first key is within `span`. A pile that turns out too large is divided again."""
        width = -(-len(span) // min(MOST_PILES, likely_bytes // self._pile_bytes + 1))
        stem, counts = uuid.uuid4().hex, Counter[int]()
        for rows in _gathered(batches, 2 * self._pile_bytes):
            self._schema = rows.schema
            piles = (rows[self._keys[0]].to_numpy() - span.start) // width
            order = np.argsort(piles, kind="stable")
            for own in np.split(order, np.flatnonzero(np.diff(piles[order])) + 1):
                number = int(piles[own[0]])
                counts[number] += len(own)
                with (self._scratch / f"{stem}-{number}").open("ab") as file:
                    file.write(rows.take(own).serialize())
        for number, count in sorted(counts.items()):
            path = self._scratch / f"{stem}-{number}"
            if (size := path.stat().st_size) > 2 * self._pile_bytes and count > 1 and width > 1:
                self.fill(self._read(path), span[number * width : (number + 1) * width], size)
                path.unlink()
            else:
                self._paths.append(path)
                self._starts.append(self._starts[-1] + count)

    def _read(self, path: Path) -> Iterator[pa.RecordBatch]:
        with pa.OSFile(str(path)) as file:
            for message in pa.ipc.MessageReader.open_stream(file):
                yield pa.ipc.read_record_batch(message, self._schema)

    def _sorted(self, pile: int) -> pa.RecordBatch:
        rows = pa.concat_batches(list(self._read(self._paths[pile])))
        return rows.sort_by([(key, "ascending") for key in self._keys])

    def between(self, cuts: Sequence[int]) -> Iterator[pa.RecordBatch]:
        """Yield the sorted rows from each row number to the next. Several threads may read at once."""
        current, starts = lru_cache(1)(self._cached), self._starts
        for start, stop in pairwise(cuts):
            first, last = np.searchsorted(starts, [start, stop - 1], "right") - 1
            yield pa.concat_batches(
                [
                    current(pile)[max(0, start - starts[pile]) : stop - starts[pile]]
                    for pile in range(first, last + 1)
                ]
            )


def _gathered(batches: Iterable[pa.RecordBatch], least_bytes: int) -> Iterator[pa.RecordBatch]:
    """Join small batches, which would be written to the piles a few rows at a time."""
    held: list[pa.RecordBatch] = []
    size = 0
    for batch in filter(len, batches):
        held.append(batch)
        if (size := size + batch.nbytes) >= least_bytes:
            # No reference to the rows stays here while the caller works on them.
            held, size = [pa.concat_batches(held)], 0
            yield held.pop()
    if held:
        held = [pa.concat_batches(held)]
        yield held.pop()
