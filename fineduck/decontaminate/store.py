"""What is known of the benchmarks: `signals/benchmarks/<version>/`, with a file per shard."""

from collections.abc import Collection
from pathlib import Path

from fineduck import project, storage
from fineduck.build import database
from fineduck.build.database import Connection
from fineduck.build.shards import Shards
from fineduck.workspace import Workspace

# Raise it when a change to the items or their n-grams changes what matches.
OVERLAP_VERSION = 1
INDEX, ITEMS, SUMMARY = "index.npz", "items.parquet", "summary.json"


def benchmark_files(workspace: Workspace) -> dict[str, Path]:
    from fineduck.decontaminate.items import find_files

    named = workspace.settings.decontaminate
    return find_files(workspace.folder / Path(name).expanduser() for name in named)


def folder(workspace: Workspace) -> Path | None:
    """Return where the present benchmarks' overlaps belong, or None if none is set."""
    settings = workspace.settings
    if not settings.decontaminate:
        return None
    contents = {name: storage.checksum(path) for name, path in benchmark_files(workspace).items()}
    version = storage.fingerprint(OVERLAP_VERSION, settings.overlap_words, contents)
    return workspace.signals / "benchmarks" / version


def fingerprint(shards: Shards) -> str:
    """The corpus's languages count, since they decide whether a benchmark is in one of them."""
    found = folder(shards.workspace)
    return storage.fingerprint(found.name, shards.languages("crawl")) if found else ""


def attach(connection: Connection, shards: Shards, languages: Collection[str]) -> None:
    workspace, columns = shards.workspace, project.source_columns()
    rows, paths = [], []
    if found := folder(workspace):
        paths = [found / f"{shard.name}.parquet" for shard in shards.holding(languages)]
        # Bare dbt comes here with no build before it.
        if workspace.is_locked and not all(path.exists() for path in [found / SUMMARY, *paths]):
            from fineduck.decontaminate.scanning import scan

            scan(workspace, workers=1)
        crawled, words = shards.languages("crawl"), workspace.settings.overlap_words
        summary = storage.read_json(found / SUMMARY).get("rows", [])
        rows = [(*row, row[1] in crawled, words) for row in summary]
    database.create_table(connection, "workspace.benchmarks", columns["benchmarks"], rows)
    query = database.files_query(list(filter(Path.exists, paths)), columns["benchmark_overlaps"])
    connection.execute(f"create or replace view workspace.benchmark_overlaps as {query}")
