"""What is known of the benchmarks: `signals/benchmarks/<version>/`, with a file per shard."""

from collections.abc import Collection, Iterator
from pathlib import Path

from fineduck.base import storage
from fineduck.dbt import project
from fineduck.sources.source import Fingerprint, Source, attach_view, selector
from fineduck.store import database, identity
from fineduck.store.database import Connection
from fineduck.store.workspace import Workspace

# Raise it when a change to the items or their n-grams changes what matches.
OVERLAP_VERSION = 1
INDEX, ITEMS, SUMMARY = "index.npz", "items.parquet", "summary.json"


def benchmark_files(workspace: Workspace) -> dict[str, Path]:
    from fineduck.sources.benchmarks.benchmark_items import find_files

    return find_files(each.path for each in workspace.settings.decontaminate)


def folder(workspace: Workspace) -> Path | None:
    """Return where the present benchmarks' overlaps belong, or None if none is set."""
    settings = workspace.settings
    if not settings.decontaminate:
        return None
    contents = {
        name: identity.of(workspace, path) for name, path in benchmark_files(workspace).items()
    }
    version = storage.fingerprint(OVERLAP_VERSION, settings.overlap_words, contents)
    return workspace.signals / "benchmarks" / version


def compiled(workspace: Workspace) -> Path | None:
    """Return the benchmarks' folder with their index in it, and fail if one cannot be read."""
    found = folder(workspace)
    if found and not (found / SUMMARY).exists():
        from fineduck.sources.benchmarks import benchmark_index

        words = workspace.settings.overlap_words
        rows = benchmark_index.write(
            workspace, benchmark_files(workspace), words, found / INDEX, found / ITEMS
        )
        workspace.ledger.write_json(found / SUMMARY, {"rows": rows})
    return found


class Benchmarks(Source):
    @staticmethod
    def check(workspace: Workspace) -> None:
        compiled(workspace)

    def attach(self, connection: Connection, languages: Collection[str]) -> None:
        rows, paths = [], []
        if found := folder(self.workspace):
            paths = [found / f"{shard.name}.parquet" for shard in self.shards.holding(languages)]
            crawled, words = self.shards.languages("crawl"), self.workspace.settings.overlap_words
            summary = storage.read_json(found / SUMMARY).get("rows", [])
            rows = [(*row, row[1] in crawled, words) for row in summary]
        types = project.source_types
        database.create_table(connection, "workspace.benchmarks", types("benchmarks"), rows)
        query = database.files_query(list(filter(Path.exists, paths)), types("benchmark_overlaps"))
        attach_view(connection, "benchmark_overlaps", query)

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        """The corpus's languages count, since they decide whether a benchmark is in one of them."""
        found = folder(self.workspace)
        value = storage.fingerprint(found.name, self.shards.languages("crawl")) if found else ""
        return ((None, selector(name), value) for name in ("benchmarks", "benchmark_overlaps"))
