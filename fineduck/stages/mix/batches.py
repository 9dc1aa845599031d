"""Regroups batches of rows into the jobs of the tokenizer's workers."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import pyarrow as pa

from fineduck.store.database import Connection
from fineduck.store.outputs import texts

BATCH_BYTES = 500_000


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


def bounded(connection: Connection, wanted: str) -> Iterator[pa.Table]:
    """Yield the rows of a query with their texts, `BATCH_BYTES` at a time: a tokenizer needs 100 times that."""

    def numbered() -> Iterator[pa.RecordBatch]:
        total = 0
        for batch in texts.read(connection, f"select *, true as is_edited from ({wanted})"):
            ends = total + batch["bytes"].to_numpy().cumsum()
            total = int(ends[-1]) if len(ends) else total
            yield batch.append_column("part", pa.array(ends // BATCH_BYTES))

    return (rows for _, rows in runs(numbered(), "part"))
