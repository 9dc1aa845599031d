"""Finished texts, a bounded batch at a time."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import pyarrow as pa

from fineduck.base.sql_files import SqlFiles
from fineduck.store.database import Connection

SQL = SqlFiles(__file__)
BATCH_ROWS = 256
BATCH_BYTES = 500_000


def stored(connection: Connection, wanted: str) -> Iterator[pa.RecordBatch]:
    """Yield the rows of the query `wanted` with their texts. The connection is busy meanwhile."""
    connection.execute(f"create or replace table wanted as {wanted}")
    # Left to choose by the number of rows, DuckDB may put all the texts in its hash table.
    connection.execute("set disabled_optimizers = 'join_order,build_side_probe_side'")
    yield from connection.sql(SQL["texts"]).to_arrow_reader(BATCH_ROWS)
    connection.execute("reset disabled_optimizers")


def runs(
    batches: Iterable[pa.RecordBatch], *columns: str
) -> Iterator[tuple[tuple[object, ...], pa.Table]]:
    """Yield each run of rows that agree in these columns, wherever the batches happen to end."""

    def pieces() -> Iterator[tuple[tuple[object, ...], pa.RecordBatch]]:
        for batch in batches:
            start = 0
            for key, run in groupby(
                zip(*(batch[each].to_pylist() for each in columns), strict=True)
            ):
                length = len(list(run))
                yield key, batch.slice(start, length)
                start += length

    for key, parts in groupby(pieces(), key=lambda piece: piece[0]):
        yield key, pa.Table.from_batches([part for _, part in parts]).combine_chunks()


def bounded(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Yield the rows in tables of about `BATCH_BYTES` of text, as a tokenizer needs 100 times that."""

    def numbered() -> Iterator[pa.RecordBatch]:
        total = 0
        for batch in batches:
            ends = total + batch["bytes"].to_numpy().cumsum()
            total = int(ends[-1]) if len(ends) else total
            yield batch.append_column("part", pa.array(ends // BATCH_BYTES))

    return (rows for _, rows in runs(numbered(), "part"))
