"""Reads each shard's texts against the benchmarks, once for each version of them."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.base.messages import counted, note
from fineduck.base.workers import for_each_file
from fineduck.sources import benchmarks as store
from fineduck.workspace import catalog
from fineduck.workspace.folder import Workspace
from fineduck.workspace.ledger import Ledger

if TYPE_CHECKING:
    from udfs.overlap import Index

BATCH_ROWS = 256


def scan(workspace: Workspace, workers: int | None) -> None:
    """Store the overlaps of each shard that has none yet. The caller holds the lock."""
    folder = store.compiled(workspace)
    if folder is None:
        return
    for other in set(folder.parent.iterdir()) - {folder}:
        workspace.ledger.remove_folder(other)
    paths = [
        shard.file(workspace, "documents") for shard in catalog.live_shards(workspace, "crawl")
    ]
    if not (paths := [path for path in paths if not (folder / path.name).exists()]):
        return
    note(f"Looking for benchmark items in {counted(len(paths), 'shard')}.")
    work = partial(_scan_shards, workspace.ledger, folder)
    for_each_file("Looking for benchmark items", work, paths, workers)


@lru_cache(1)
def _load(folder: Path) -> tuple["Index", pa.Table]:
    # Numba and Polars are slow to load, and most workspaces have no benchmark.
    from udfs.overlap import Index

    with np.load(folder / store.INDEX) as stored:
        index = Index.of(int(stored["words"]), stored["hashes"], stored["items"])
    return index, pq.ParquetFile(folder / store.ITEMS).read()


def _scan_shards(ledger: Ledger, folder: Path, paths: Sequence[Path]) -> None:
    index, items = _load(folder)
    for path in paths:
        documents = pq.ParquetFile(path)
        schema = pa.schema(
            [documents.schema_arrow.field("doc_key"), *items.schema, ("shared_ngrams", pa.int64())]
        )
        parts = [schema.empty_table()]
        for batch in documents.iter_batches(BATCH_ROWS, columns=["doc_key", "text"]):
            rows, places, counts = index.overlaps(batch["text"]).to_arrow().columns
            columns = [batch["doc_key"].take(rows), *items.take(places).columns, counts]
            parts.append(pa.table(columns, schema=schema))
        with ledger.replacing(folder / path.name) as temporary:
            pq.write_table(pa.concat_tables(parts), temporary, compression="zstd")
