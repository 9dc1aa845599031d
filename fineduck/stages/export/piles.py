"""Puts rows in the export's order on disk. DuckDB's sort holds too many long texts at once.

A row's place in its folder is a hash, so it tells how far into the export the row will be. That
deals the rows into piles of like size, which follow each other and are each sorted in memory.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fineduck.udfs.runtime.arrays import numbers, of_numbers

Numbers = NDArray[Any]


class Piles:
    """Takes batches with a `folder` and a list of `places`, and holds a row once for each place.

    `sizes` has the bytes of each row's text in their order, and `starts` each folder's first row.
    """

    def __init__(
        self,
        batches: Iterable[pa.RecordBatch],
        folder_bytes: Sequence[int],
        pile_bytes: int,
        scratch: Path,
    ) -> None:
        self._scratch = scratch
        self._spans = np.array(folder_bytes, np.int64)
        self._offsets = np.cumsum(self._spans) - self._spans
        self._pile_bytes = pile_bytes
        dealt = [self._deal(rows) for rows in _gathered(batches, 2 * pile_bytes)]
        folders, places, sizes, piles = map(np.concatenate, zip(*dealt, strict=True))
        self.sizes: Numbers = sizes[np.lexsort((places, folders))]
        self.starts: list[int] = [0, *np.cumsum(np.bincount(folders)).tolist()]
        self._firsts = np.cumsum([0, *np.bincount(piles)])
        # Small files that follow each other share a pile.
        self._shared = lru_cache(2)(self._sorted)

    def _path(self, pile: int) -> Path:
        return self._scratch / f"{pile}.arrow"

    def _deal(self, rows: pa.RecordBatch) -> tuple[Numbers, ...]:
        owners = numbers(pc.list_parent_indices(rows["places"]))
        places, folders = numbers(rows["places"].flatten()), numbers(rows["folder"])[owners]
        reached = self._offsets[folders] + places / 2.0**64 * self._spans[folders]
        piles = (reached // self._pile_bytes).astype(np.int32)
        is_first = np.diff(owners, prepend=-1)
        rows = rows.drop_columns(["places"])
        order = np.argsort(piles, kind="stable")
        for own in np.split(order, np.flatnonzero(np.diff(piles[order])) + 1):
            part = rows.take(of_numbers(owners[own]))
            part = part.append_column("place", of_numbers(places[own]))
            part = part.append_column("is_first_copy", of_numbers(is_first[own]).cast(pa.bool_()))
            self._schema = part.schema
            with self._path(piles[own[0]]).open("ab") as file:
                file.write(part.serialize())
        sizes = numbers(pc.binary_length(rows["text"]))[owners]
        return folders.astype(np.int32), places.copy(), sizes, piles

    def _sorted(self, pile: int) -> pa.RecordBatch:
        with pa.OSFile(str(self._path(pile))) as file:
            messages = pa.ipc.MessageReader.open_stream(file)
            rows = pa.concat_batches([pa.ipc.read_record_batch(m, self._schema) for m in messages])
        order = np.lexsort((numbers(rows["place"]), numbers(rows["folder"])))
        return rows.drop_columns(["folder", "place"]).take(of_numbers(order))

    def between(self, cuts: Sequence[int]) -> Iterator[pa.RecordBatch]:
        """Yield the rows from each cut to the next. Several threads may read at once."""
        current, firsts = lru_cache(1)(self._shared), self._firsts
        for start, stop in pairwise(cuts):
            low, high = np.searchsorted(firsts, [start, stop - 1], "right") - 1
            yield pa.concat_batches(
                [
                    current(pile)[max(0, start - firsts[pile]) : stop - firsts[pile]]
                    for pile in range(low, high + 1)
                    if firsts[pile] < firsts[pile + 1]
                ]
            )


def _gathered(batches: Iterable[pa.RecordBatch], least_bytes: int) -> Iterator[pa.RecordBatch]:
    """Small batches would be dealt out a few rows at a time."""
    held: list[pa.RecordBatch] = []
    size = 0
    for batch in batches:
        if size >= least_bytes and len(batch):
            held[:], size = [pa.concat_batches(held)], 0
            yield held.pop()
        held.append(batch)
        size += batch.nbytes
    held[:] = [pa.concat_batches(held)]
    yield held.pop()
