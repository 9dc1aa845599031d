"""Reads the texts of chosen documents, for exports, mixes and samples. `finishing.finished` masks them."""

import tempfile
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from fineduck.base.sql_files import SqlFiles
from fineduck.store.database import Connection
from fineduck.store.outputs.disk_sort import Piles

BATCH_ROWS = 256
PILE_BYTES = 8_000_000
_BRIEF = "select * exclude (dump, date, file_path, language_score, top_langs, source) from texts"


def read(
    connection: Connection, wanted: str, query: str = _BRIEF, batch_rows: int = BATCH_ROWS
) -> Iterator[pa.RecordBatch]:
    """Yield the rows of the query `wanted`, which has `doc_key` and `is_edited`, with their texts.

    They come in no order, and the connection is busy meanwhile. `query` selects from the view `texts`.
    """
    connection.execute(f"create or replace table wanted as {wanted}")
    connection.execute(f"create or replace view texts as {SqlFiles(__file__)['texts']}")
    # Left to choose by the number of rows, DuckDB may put all the texts in its hash table.
    connection.execute("set disabled_optimizers = 'join_order,build_side_probe_side'")
    yield from connection.sql(query).to_arrow_reader(batch_rows)
    connection.execute("reset disabled_optimizers")


def in_order(
    connection: Connection, wanted: str, likely_bytes: int, scratch: Path
) -> Iterator[pa.RecordBatch]:
    """As `read`, ordered by the column `place`."""
    extent = f"select min(place), max(place), count(*) from ({wanted})"
    ((first, last, count),) = connection.execute(extent).fetchall()
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        piles = Piles(["place"], PILE_BYTES, Path(folder))
        piles.fill(read(connection, wanted), range(first, last + 1), likely_bytes)
        yield from piles.between([*range(0, count, BATCH_ROWS), count])


def runs(
    batches: Iterable[pa.RecordBatch], *columns: str
) -> Iterator[tuple[tuple[Any, ...], pa.Table]]:
    """Yield each run of rows that agree in these columns, which have no nulls, across the batches' ends."""

    def pieces() -> Iterator[tuple[tuple[object, ...], pa.RecordBatch]]:
        for batch in filter(len, batches):
            keys = [batch[name] for name in columns]
            changes = reduce(pc.or_, (pc.not_equal(key[1:], key[:-1]) for key in keys))
            starts = [at + 1 for at in pc.indices_nonzero(changes).to_pylist()]
            for start, end in pairwise([0, *starts, len(batch)]):
                yield tuple(key[start].as_py() for key in keys), batch[start:end]

    for key, parts in groupby(pieces(), key=lambda piece: piece[0]):
        yield key, pa.Table.from_batches([part for _, part in parts]).combine_chunks()


def bounded(connection: Connection, wanted: str, part_bytes: int) -> Iterator[pa.Table]:
    """As `read`, in jobs of about `part_bytes` by the column `bytes`."""

    def numbered() -> Iterator[pa.RecordBatch]:
        total = 0
        for batch in read(connection, wanted):
            ends = total + batch["bytes"].to_numpy().cumsum()
            total = int(ends[-1]) if len(ends) else total
            yield batch.append_column("part", pa.array(ends // part_bytes))

    return (rows for _, rows in runs(numbered(), "part"))
