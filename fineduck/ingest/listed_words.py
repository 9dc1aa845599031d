"""Counts the word lists' entries in each shard's texts, once for each version of the lists."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.base.messages import counted, note
from fineduck.base.workers import for_each_file
from fineduck.sources import word_lists as lists
from fineduck.workspace import catalog, list_hits
from fineduck.workspace.folder import Workspace
from fineduck.workspace.ledger import Ledger

BATCH_ROWS = 4096


def count(workspace: Workspace, workers: int | None) -> None:
    """The caller holds the lock."""
    version = lists.version(workspace)
    for other in (each for each in list_hits.folders(workspace) if each.name != version):
        workspace.ledger.remove_folder(other)
    if not version:
        return
    folder = list_hits.home(workspace) / version
    paths = [each.file(workspace, "documents") for each in catalog.live_shards(workspace, "crawl")]
    if not (paths := [path for path in paths if not (folder / path.name).exists()]):
        return
    note(f"Looking for listed words in {counted(len(paths), 'shard')}.")
    work = partial(_count, workspace.ledger, folder, lists.patterns(workspace))
    for_each_file("Looking for listed words", work, paths, workers)


def _count(
    ledger: Ledger, folder: Path, patterns: dict[str, list[str]], paths: Sequence[Path]
) -> None:
    from udfs import word_lists

    for path in paths:
        documents = pq.ParquetFile(path)
        key = documents.schema_arrow.field("doc_key")
        schema = pa.schema([key, *((name, pa.int64()) for name in patterns)])
        parts = [schema.empty_table()]
        for batch in documents.iter_batches(BATCH_ROWS, columns=["doc_key", "text"]):
            counts = word_lists.hits(batch["text"], patterns).to_arrow()
            parts.append(pa.table([batch["doc_key"], *counts.columns], schema=schema))
        with ledger.replacing(folder / path.name) as temporary:
            pq.write_table(pa.concat_tables(parts), temporary, compression="zstd")
