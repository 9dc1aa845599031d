"""Stores, for each shard, the runs of words that its texts share with taken-down pages."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from fineduck.base import code, storage
from fineduck.base.sql_files import SqlFiles
from fineduck.dbt import project
from fineduck.sources.takedowns import Takedowns
from fineduck.store import database, takedowns
from fineduck.store.shards import catalog, side_files
from fineduck.store.takedowns import Entry
from fineduck.store.workspace import Workspace

if TYPE_CHECKING:
    import polars as pl

SQL = SqlFiles(__file__)


def scan(workspace: Workspace, workers: int | None) -> None:
    """The caller holds the lock."""
    if entries := takedowns.read(workspace):
        _update_texts(workspace, entries)
    texts = tuple((each.name, runs) for each in entries for runs in each.texts.values())
    Takedowns.files.search_texts(
        workspace,
        Takedowns.version(workspace),
        "copies of taken-down pages",
        lambda: partial(_overlaps, texts),
        workers,
    )


def _update_texts(workspace: Workspace, entries: Sequence[Entry]) -> None:
    """Add the texts of listed pages, which a later crawl may bring. No text is ever dropped."""
    paths = [each.file(workspace, "documents") for each in catalog.live_shards(workspace, "crawl")]
    contents = [side_files.content_of(workspace.ledger, path) for path in paths]
    made_from = storage.fingerprint(contents, code.everything())
    if workspace.ledger.made_from(takedowns.path(workspace)) == made_from:
        return
    # Numba and Polars are slow to import, and most workspaces have no takedown.
    from fineduck.udfs.dedup import copies

    by_name = {each.name: each for each in entries}
    documents = database.files_query(paths, project.source_types("documents"))
    with database.connect(workspace) as connection:
        types = project.source_types("takedowns")
        database.create_table(connection, "takedowns", types, takedowns.rows(entries))
        named = project.macro("named_by_takedowns", "workspace.documents", "takedowns")
        database.create_views(connection, {"workspace.documents": documents, "named": named})
        database.create_macros(connection, "site_of", "page_address")
        for pages, neighbours in connection.execute(SQL["texts"]).fetchall():
            found = copies.own_runs([page["text"] for page in pages], neighbours)
            for page, runs in zip(pages, found, strict=True):
                stored = b64encode(runs.astype("<u8").tobytes()).decode()
                for name in page["takedowns"]:
                    by_name[name].texts[storage.fingerprint(page["text"])] = stored
    takedowns.write(workspace, entries, made_from)


@lru_cache(1)
def _load(texts: tuple[tuple[str, str], ...]) -> tuple["pl.DataFrame", pa.Table]:
    """Return every `run` with its `page`, and each page's `takedown` and number of runs."""
    import polars as pl

    runs = [np.frombuffer(b64decode(stored), "<u8") for _, stored in texts]
    sizes = list(map(len, runs))
    every = {"page": np.repeat(np.arange(len(runs)), sizes), "run": np.concatenate(runs)}
    return pl.DataFrame(every), pa.table(
        {"takedown": [name for name, _ in texts], "page_runs": sizes}
    )


def _overlaps(texts: tuple[tuple[str, str], ...], batch: pa.RecordBatch) -> pa.Table:
    from fineduck.udfs.dedup import copies

    runs, pages = _load(texts)
    rows, places, shared, own = copies.overlaps(batch["text"], runs).to_arrow().columns
    return pa.table(
        {
            "doc_key": batch["doc_key"].take(rows),
            "takedown": pages["takedown"].take(places),
            "shared_runs": shared.cast(pa.int64()),
            "page_runs": pages["page_runs"].take(places),
            "own_runs": own.cast(pa.int64()),
        }
    )
