"""Files that are made from a shard's texts and a list of the user's, in a folder for each version of the list."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.base.messages import counted, note
from fineduck.base.workers import for_each_file
from fineduck.store.ledger import Ledger
from fineduck.store.shards import catalog
from fineduck.store.workspace import Workspace

BATCH_ROWS = 1024
# From a batch of `doc_key` and `text`, which may be empty, to its rows of the file.
Look = Callable[[pa.RecordBatch], pa.Table]


def remove_others(workspace: Workspace, home: Path, version: str | None) -> None:
    for other in (each for each in home.glob("*/") if each.name != version):
        workspace.ledger.remove_folder(other)


def fill(workspace: Workspace, folder: Path, sought: str, look: Look, workers: int | None) -> None:
    """Write the file of each shard that has none yet. The caller holds the lock."""
    paths = [each.file(workspace, "documents") for each in catalog.live_shards(workspace, "crawl")]
    if paths := [path for path in paths if not (folder / path.name).exists()]:
        note(f"Looking for {sought} in {counted(len(paths), 'shard')}.")
        work = partial(_write, workspace.ledger, folder, look)
        for_each_file(f"Looking for {sought}", work, paths, workers)


def _write(ledger: Ledger, folder: Path, look: Look, paths: Sequence[Path]) -> None:
    for path in paths:
        documents, columns = pq.ParquetFile(path), ["doc_key", "text"]
        parts = list(map(look, documents.iter_batches(BATCH_ROWS, columns=columns)))
        nothing = pa.RecordBatch.from_pylist([], documents.schema_arrow).select(columns)
        with ledger.replacing(folder / path.name) as temporary:
            pq.write_table(
                pa.concat_tables(parts or [look(nothing)]), temporary, compression="zstd"
            )
