"""Reads each shard's texts against those that are taken down, once for each version of them."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from fineduck.base import storage
from fineduck.base.sql_files import SqlFiles
from fineduck.dbt import project
from fineduck.store import database, takedowns
from fineduck.store.shards import catalog, side_files
from fineduck.store.takedowns import Entry
from fineduck.store.workspace import Workspace

if TYPE_CHECKING:
    import polars as pl

SQL = SqlFiles(__file__)


def scan(workspace: Workspace, workers: int | None) -> None:
    """The caller holds the lock."""
    entries, shards = takedowns.read(workspace), catalog.live_shards(workspace, "crawl")
    stamp = storage.fingerprint(sorted(shard.name for shard in shards))
    if entries and not takedowns.is_read_from(workspace, stamp):
        paths = [shard.file(workspace, "documents") for shard in shards]
        _read_texts(
            workspace, entries, database.files_query(paths, project.source_types("documents"))
        )
        takedowns.write(workspace, entries, stamp)
    home, version = takedowns.overlaps_home(workspace), takedowns.overlaps_version(entries)
    side_files.remove_others(workspace, home, version)
    if version:
        texts = tuple((each.name, runs) for each in entries for runs in each.texts.values())
        look = partial(_overlaps, texts)
        side_files.fill(workspace, home / version, "copies of taken-down pages", look, workers)


def _read_texts(workspace: Workspace, entries: Sequence[Entry], documents: str) -> None:
    """A later crawl may bring a listed page, or a new version of it. Texts that have gone stay listed."""
    from fineduck.udfs.dedup import copies

    by_name = {each.name: each for each in entries}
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


@lru_cache(1)
def _load(texts: tuple[tuple[str, str], ...]) -> tuple["pl.DataFrame", pa.Table]:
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
