"""Counts the word lists' entries in each shard's texts, once for each version of the lists."""

from functools import partial

import pyarrow as pa

from fineduck.sources import word_lists as lists
from fineduck.store.shards import list_hits, side_files
from fineduck.store.workspace import Workspace


def count(workspace: Workspace, workers: int | None) -> None:
    """The caller holds the lock."""
    home, version = list_hits.home(workspace), lists.version(workspace)
    side_files.remove_others(workspace, home, version)
    if version:
        look = partial(_count, lists.patterns(workspace))
        side_files.fill(workspace, home / version, "listed words", look, workers)


def _count(patterns: dict[str, list[str]], batch: pa.RecordBatch) -> pa.Table:
    from fineduck.udfs.metrics import word_lists

    counts = word_lists.hits(batch["text"], patterns).to_arrow().columns
    return pa.table(
        [batch["doc_key"], *(each.cast(pa.int64()) for each in counts)], ["doc_key", *patterns]
    )
