"""Document files that neither the catalog nor the ledger knows, since both have lost them.

They may be all that is left of an input, so they are neither used nor deleted until the user names
that input. The files of a forgotten input differ in that the ledger still lists them.
"""

import os
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.extract.io.files import printable
from fineduck.store.shards import catalog
from fineduck.store.shards.catalog import Corpus, Entry, Shard
from fineduck.store.workspace import Workspace


def find(workspace: Workspace, entries: list[Entry] | None = None) -> dict[Path, str]:
    """Return each such file, with its input as the user once named it."""
    entries = list(catalog.readable(workspace)) if entries is None else entries
    digests = {
        name.partition("-")[0] for each in entries for name in [*each.shards, each.pack or ""]
    }
    folders: dict[Corpus, Path] = {
        "crawl": workspace.documents,
        "reference": workspace.documents / "reference",
    }
    found = {
        path: _sources(path)
        for corpus, folder in folders.items()
        for path in sorted(folder.glob("*.parquet"))
        if catalog.SHARD_NAME.fullmatch(path.stem)
        and path.stem.partition("-")[0] not in digests
        # Without signals it is from an ingest that was killed.
        and Shard(corpus, path.stem).file(workspace, "signals").exists()
        and not workspace.ledger.record_of(path)
    }
    known = {printable(entry.name) for entry in entries} if found else set()
    return {path: _name_for(lost) for path, each in found.items() if (lost := sorted(each - known))}


def _sources(path: Path) -> set[str]:
    with suppress(pa.ArrowException, OSError, ValueError, LookupError):
        return set(pq.ParquetFile(path).read(["source"])["source"].unique().to_pylist())
    return set()


def _name_for(sources: list[str]) -> str:
    """A pack's many inputs are named by their common folder."""
    with suppress(ValueError):
        if len(sources) > 1 and (folder := os.path.commonpath(sources)):
            return folder
    return sources[0]
