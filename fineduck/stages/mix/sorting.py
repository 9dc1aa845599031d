"""Puts texts in order on disk. DuckDB's sort holds too many long texts at once for a small limit."""

import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa

# The most that is sorted in memory, and how many files are open at once.
HELD_BYTES = 16_000_000
PILES = 64


def ordered(
    batches: Iterable[pa.RecordBatch], column: str, places: range, scratch: Path
) -> Iterator[pa.RecordBatch]:
    """Yield the rows by `column`, whose values are distinct and among `places`.

    They are dealt into piles by range, and a pile that is still too large is dealt again.
    """
    width = -(-len(places) // PILES)
    for number, path in sorted(_dealt(batches, column, places.start, width, scratch).items()):
        with pa.OSFile(str(path)) as file, pa.ipc.open_stream(file) as pile:
            if path.stat().st_size <= HELD_BYTES or width == 1:
                yield from pile.read_all().sort_by(column).to_batches()
            else:
                part = places[number * width : (number + 1) * width]
                yield from ordered(pile, column, part, scratch)
        path.unlink()


def _dealt(
    batches: Iterable[pa.RecordBatch], column: str, first: int, width: int, scratch: Path
) -> dict[int, Path]:
    paths: dict[int, Path] = {}
    writers = {}
    with ExitStack() as opened:
        for rows in _gathered(batches):
            piles = (rows[column].to_numpy() - first) // width
            for number in np.unique(piles).tolist():
                if number not in paths:
                    paths[number] = scratch / f"{uuid.uuid4().hex}.arrow"
                    file = opened.enter_context(pa.OSFile(str(paths[number]), "wb"))
                    writers[number] = opened.enter_context(pa.ipc.new_stream(file, rows.schema))
                writers[number].write_batch(rows.take(np.flatnonzero(piles == number)))
    return paths


def _gathered(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Small batches would be dealt out a row or two at a time."""
    held, size = [], 0
    for batch in batches:
        held.append(batch)
        if (size := size + batch.nbytes) > HELD_BYTES // 4:
            yield pa.concat_batches(held)
            held, size = [], 0
    if held:
        yield pa.concat_batches(held)
