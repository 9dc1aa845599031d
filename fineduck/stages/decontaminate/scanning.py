"""Reads each shard's texts against the benchmarks, once for each version of them."""

from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.sources import benchmarks as store
from fineduck.store.shards import side_files
from fineduck.store.workspace import Workspace

if TYPE_CHECKING:
    from fineduck.udfs.dedup.overlap import Index


def scan(workspace: Workspace, workers: int | None) -> None:
    """Store the overlaps of each shard that has none yet. The caller holds the lock."""
    if folder := store.compiled(workspace):
        side_files.remove_others(workspace, folder.parent, folder.name)
        side_files.fill(workspace, folder, "benchmark items", partial(_overlaps, folder), workers)


@lru_cache(1)
def _load(folder: Path) -> tuple["Index", pa.Table]:
    # Numba and Polars are slow to load, and most workspaces have no benchmark.
    from fineduck.udfs.dedup.overlap import Index

    with np.load(folder / store.INDEX) as stored:
        index = Index.of(int(stored["words"]), stored["hashes"], stored["items"])
    return index, pq.ParquetFile(folder / store.ITEMS).read()


def _overlaps(folder: Path, batch: pa.RecordBatch) -> pa.Table:
    index, items = _load(folder)
    rows, places, counts = index.overlaps(batch["text"]).to_arrow().columns
    columns = [batch["doc_key"].take(rows), *items.take(places).columns, counts]
    return pa.table(columns, ["doc_key", *items.schema.names, "shared_ngrams"])
