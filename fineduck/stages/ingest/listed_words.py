"""Stores, for each shard, how often each word list's entries occur in each text."""

from functools import partial

import pyarrow as pa

from fineduck.sources.word_lists import WordLists, patterns
from fineduck.store.workspace import Workspace


def count(workspace: Workspace, workers: int | None) -> None:
    """The caller holds the lock."""
    version = WordLists.version(workspace)
    WordLists.files.search_texts(
        workspace, version, "listed words", lambda: partial(_count, patterns(workspace)), workers
    )


def _count(lists: dict[str, list[str]], batch: pa.RecordBatch) -> pa.Table:
    # Polars is slow to import, and most workspaces have no list.
    from fineduck.udfs.metrics import word_lists

    counts = word_lists.hits(batch["text"], lists).to_arrow().columns
    return pa.table(
        [batch["doc_key"], *(each.cast(pa.int64()) for each in counts)], ["doc_key", *lists]
    )
