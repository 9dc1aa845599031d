"""Stores, for each shard, the n-grams that its texts share with the benchmarks."""

from functools import partial
from pathlib import Path

import pyarrow as pa

from fineduck.sources.benchmarks import Benchmarks, index_file
from fineduck.store.workspace import Workspace


def scan(workspace: Workspace, workers: int | None) -> None:
    """The caller holds the lock."""
    Benchmarks.files.search_texts(
        workspace,
        Benchmarks.version(workspace),
        "benchmark items",
        lambda: partial(_overlaps, index_file(workspace)),
        workers,
    )


def _overlaps(path: Path, batch: pa.RecordBatch) -> pa.Table:
    # Numba and Polars are slow to import, and most workspaces have no benchmark.
    from fineduck.sources.benchmarks import indexing

    index, items = indexing.read(path)
    rows, places, counts = index.overlaps(batch["text"]).to_arrow().columns
    columns = [batch["doc_key"].take(rows), *items.take(places).columns, counts]
    return pa.table(columns, ["doc_key", *items.schema.names, "shared_ngrams"])
