"""The finished texts of all variants, each written once, where the count models can read them often."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from fineduck.base.messages import progress
from fineduck.base.workers import Workers
from fineduck.sources.benchmarks.held_out import Screen
from fineduck.stages.ablate import sampling
from fineduck.stages.ablate.members import Members
from fineduck.store.database import Connection
from fineduck.store.outputs import budgets, texts

_FILE_BYTES = 2_000_000
# With fewer files than this, a worker would take longer to start than it saves.
_FILES_FOR_WORKERS = 12


class Pool:
    """A count model's token is a character. `workspace.token_counts` also says where each text is."""

    def __init__(self, folder: Path, screen: Screen, workers: Workers) -> None:
        self._folder, self._screen, self._workers = folder, screen, workers
        folder.mkdir()

    @contextmanager
    def opened(self, members: Members) -> Iterator[Connection]:
        """Add those of a variant's texts that no earlier variant had."""
        with members.opened() as connection:
            counts = budgets.Counts(connection, self._folder / "counts", "all")
            wanted = "from int_variant_members anti join workspace.token_counts using (doc_key, final_hash)"
            ((total,),) = connection.execute(f"select sum(bytes) from ({wanted})").fetchall()
            if total:
                counts.add(self._added(connection, wanted, members.wider, total))
            yield connection

    def _added(
        self, connection: Connection, wanted: str, wider: bool | None, total: int
    ) -> Iterator[pa.RecordBatch]:
        store = partial(_store, self._folder, self._screen, wider)
        tables = texts.bounded(connection, wanted, _FILE_BYTES)
        jobs = ((rows["bytes"].to_numpy().sum(), rows) for rows in tables)
        if self._workers.count > 1 and total > _FILES_FOR_WORKERS * _FILE_BYTES:
            results = self._workers.map(store, store, jobs)
        else:
            results = ((size, [store(rows)]) for size, rows in jobs)
        with progress("Finishing the texts", total) as report:
            done = 0
            for size, parts in results:
                yield from parts
                report(done := done + size)

    def texts(self, file: str) -> pa.Array:
        """The file is mapped, so only the texts that are taken from it are read."""
        with pa.memory_map(str(self._folder / file)) as mapped:
            return pa.ipc.open_file(mapped).get_batch(0)["text"]


def _store(folder: Path, screen: Screen, wider: bool | None, table: pa.Table) -> pa.RecordBatch:
    rows = sampling.screened(table.to_batches()[0], screen, wider)
    file = uuid.uuid4().hex
    with pa.ipc.new_file(str(folder / file), rows.select(["text"]).schema) as writer:
        writer.write_batch(rows.select(["text"]))
    return (
        rows.select(["doc_key", "final_hash", "is_overlapping"])
        .append_column("tokens", pc.utf8_length(rows["text"]).cast(pa.int64()))
        .append_column("file", pa.repeat(file, len(rows)))
        .append_column("file_row", pa.arange(0, len(rows)))
    )
