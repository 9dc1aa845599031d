"""The benchmarks to decontaminate against: an index of their n-grams, and the overlaps with it."""

import json
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from fineduck.base import code, storage
from fineduck.dbt import project
from fineduck.sources.benchmarks.benchmark_items import find_files
from fineduck.sources.source import Fingerprint, SideFileSource, compiled, selector
from fineduck.store import database, identity
from fineduck.store.shards import side_files
from fineduck.store.workspace import Workspace


def _files(workspace: Workspace) -> dict[str, Path]:
    return find_files(each.path for each in workspace.settings.decontaminate)


def _inputs(workspace: Workspace) -> str:
    contents = {name: identity.of(workspace, path) for name, path in _files(workspace).items()}
    return storage.fingerprint(contents, workspace.settings.overlap_words)


def index_file(workspace: Workspace) -> Path:
    """Return the index, which is made if need be. Fail if a benchmark cannot be read."""

    def write(path: Path) -> None:
        # Numba and Polars are slow to import, and most commands find the index current.
        from fineduck.sources.benchmarks import indexing

        indexing.write(_files(workspace), workspace.settings.overlap_words, path)

    return compiled(workspace, "benchmarks-*.npz", _inputs(workspace), write)


class Benchmarks(SideFileSource):
    table, files = "benchmark_overlaps", side_files.BENCHMARK_OVERLAPS

    @staticmethod
    def check(workspace: Workspace) -> None:
        if workspace.settings.decontaminate:
            index_file(workspace)

    @staticmethod
    def version(workspace: Workspace) -> str | None:
        if not workspace.settings.decontaminate:
            return None
        return storage.fingerprint(_inputs(workspace), code.everything())

    def views(self, languages: Collection[str]) -> dict[str, str]:
        settings, crawled, rows = self.workspace.settings, self.shards.languages("crawl"), []
        if settings.decontaminate:
            with np.load(index_file(self.workspace)) as index:
                summary = json.loads(index["summary"].item())
            rows = [(*row, row[1] in crawled, settings.overlap_words) for row in summary]
        benchmarks = database.rows_query(project.source_types("benchmarks"), rows)
        return super().views(languages) | {"benchmarks": benchmarks}

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        """`benchmarks` says which of their languages are crawled, so the crawl's languages count."""
        yield from super().fingerprints(languages)
        version = self.version(self.workspace)
        crawled = self.shards.languages("crawl") if version else None
        yield None, selector("benchmarks"), storage.fingerprint(version, crawled)
