"""Side files: one Parquet file per shard, made from the shard and from something else, such as a list.

The ledger records what each was made from: the shard's content, and a `version` that covers the
list, the settings and the code.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.base import storage
from fineduck.base.messages import counted, note
from fineduck.dbt import project
from fineduck.store import database
from fineduck.store.ledger import Ledger
from fineduck.store.shards import catalog
from fineduck.store.shards.catalog import Shard
from fineduck.store.workspace import Workspace

BATCH_ROWS = 1024
# Takes a batch of `doc_key` and `text`, which may be empty, and returns its rows of the side file.
Search = Callable[[pa.RecordBatch], pa.Table]


def content_of(ledger: Ledger, shard_file: Path) -> str:
    return str(ledger.record_of(shard_file).get("checksum", shard_file.name))


def _made_from(ledger: Ledger, shard_file: Path, version: str | None) -> str:
    return storage.fingerprint(content_of(ledger, shard_file), version)


@dataclass(frozen=True)
class SideFiles:
    """The files `signals/<name>/<shard>.parquet`, each made from this `part` of a crawl's shard."""

    name: str
    part: str = "documents"

    def folder(self, workspace: Workspace) -> Path:
        return workspace.signals / self.name

    def path(self, workspace: Workspace, shard: Shard) -> Path:
        return storage.below(self.folder(workspace), f"{shard.name}.parquet")

    def stored(self, workspace: Workspace, shards: Iterable[Shard]) -> list[Path]:
        """Return the files that these shards have, whether current or not."""
        present = {path.stem for path in self.folder(workspace).glob("*.parquet")}
        return [self.path(workspace, shard) for shard in shards if shard.name in present]

    def made_from(self, workspace: Workspace, shard: Shard, version: str | None) -> str:
        return _made_from(workspace.ledger, shard.file(workspace, self.part), version)

    def is_current(self, workspace: Workspace, shard: Shard, version: str | None) -> bool:
        recorded = workspace.ledger.made_from(self.path(workspace, shard))
        return bool(recorded == self.made_from(workspace, shard, version))

    def fingerprint(self, workspace: Workspace, shard: Shard, version: str) -> str | None:
        """Return what stands for the shard's rows, or None if it is known to have none."""
        if not self.is_current(workspace, shard, version):
            return f"awaiting {version}"
        path = self.path(workspace, shard)
        has_rows = workspace.parsed.of(path, lambda path: pq.read_metadata(path).num_rows > 0)
        return content_of(workspace.ledger, path) if has_rows else None

    def clear_outdated(self, workspace: Workspace, version: str | None) -> list[Shard]:
        """Remove every file that is not current, and return the shards that need one.

        Without a version none is needed. Removing them all before any is written keeps a killed
        command from leaving files of two versions. The caller holds the lock.
        """
        shards = catalog.live_shards(workspace, "crawl") if version else []
        current = {
            shard: self.path(workspace, shard)
            for shard in shards
            if self.is_current(workspace, shard, version)
        }
        ledger = workspace.ledger
        ledger.remove(set(ledger.paths(self.folder(workspace))).difference(current.values()))
        return [shard for shard in shards if shard not in current]

    def replacing(
        self, workspace: Workspace, shard: Shard, version: str | None
    ) -> AbstractContextManager[Path]:
        made_from = self.made_from(workspace, shard, version)
        return workspace.ledger.replacing(self.path(workspace, shard), made_from=made_from)

    def search_texts(
        self,
        workspace: Workspace,
        version: str | None,
        sought: str,
        prepare: Callable[[], Search],
        workers: int | None,
    ) -> None:
        """Bring the files up to date from the shards' texts. `prepare` is called only if one is not."""
        from fineduck.base.workers import for_each_file

        if shards := self.clear_outdated(workspace, version):
            note(f"Looking for {sought} in {counted(len(shards), 'shard')}.")
            work = partial(_search, workspace.ledger, self.folder(workspace), version, prepare())
            paths = [shard.file(workspace, self.part) for shard in shards]
            for_each_file(f"Looking for {sought}", work, paths, workers)


def _search(
    ledger: Ledger, folder: Path, version: str | None, search: Search, paths: Sequence[Path]
) -> None:
    for path in paths:
        documents, columns = pq.ParquetFile(path), ["doc_key", "text"]
        parts = list(map(search, documents.iter_batches(BATCH_ROWS, columns=columns)))
        nothing = pa.RecordBatch.from_pylist([], documents.schema_arrow).select(columns)
        found = pa.concat_tables(parts or [search(nothing)])
        write = partial(pq.write_table, found, compression="zstd")
        ledger.make(folder / path.name, _made_from(ledger, path, version), write)


WORD_LIST_HITS = SideFiles("word_lists")
TAKEDOWN_OVERLAPS = SideFiles("takedowns")
BENCHMARK_OVERLAPS = SideFiles("benchmarks")
# The robots.txt files, tdmrep.json files and redirects among a shard's records.
INGESTED_SITE_FILES = SideFiles("sites/ingested", "skipped")
# What such a file says of each page that it governs, and the pages that this opts out.
SITE_ANSWERS = SideFiles("sites/answers")
SITE_VERDICTS = SideFiles("sites/verdicts")


def given_site_files(workspace: Workspace) -> Path:
    """Return the folder of the site files that were read from the setting `robots`."""
    return workspace.signals / "sites" / "files"


def word_list_types(workspace: Workspace) -> dict[str, str]:
    return dict.fromkeys(sorted(workspace.settings.word_lists), "bigint")


def views(workspace: Workspace, shards: Sequence[Shard]) -> dict[str, str]:
    """Return the sources that queries read as well as builds. They need none of the user's lists."""
    # A list that has not been counted yet has a column of nulls.
    hits = database.empty_query({"doc_key": "uuid"} | word_list_types(workspace))
    if counts := WORD_LIST_HITS.stored(workspace, shards):
        hits += f" union all by name {database.files_query(counts, {})}"
    folders = (given_site_files(workspace), INGESTED_SITE_FILES.folder(workspace))
    site_files = sorted(path for folder in folders for path in folder.glob("*.parquet"))
    answers = database.files_query(SITE_ANSWERS.stored(workspace, shards), {"site": "varchar"})
    return {
        "workspace.word_list_hits": hits,
        "workspace.site_files": database.files_query(
            site_files, project.source_types("site_files")
        ),
        "workspace.page_sites": f"select site from ({answers})",
    }
