"""The setting `prefer`: the inputs and dumps whose documents are kept in preference to their duplicates."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from fineduck.base import storage
from fineduck.base.errors import FineduckError, suggestion
from fineduck.config.places import Place
from fineduck.dbt import project
from fineduck.extract.io import files
from fineduck.sources.source import Fingerprint, Rows, Source, by_language, selector
from fineduck.store import database
from fineduck.store.shards import catalog
from fineduck.store.shards.catalog import Shard
from fineduck.store.workspace import Workspace


def _digest(shard: str) -> str:
    """Return the part of a shard's name that stands for its records, however they were extracted."""
    return shard.partition("-")[0]


def _inputs(workspace: Workspace, name: Place) -> list[catalog.Entry]:
    place = files.canonical(name.location)
    # A table from Python, by the `name` that it was given.
    table = re.compile(rf"frames/{re.escape(name.lower())}-[0-9a-f]{{16}}\.parquet")
    return [
        entry
        for entry in catalog.entries(workspace).values()
        if entry.corpus == "crawl"
        and (name == entry.name or table.fullmatch(entry.relative or "") or entry.is_below(place))
    ]


def _dumps(workspace: Workspace) -> list[str]:
    paths = [each.file(workspace, "documents") for each in catalog.live_shards(workspace, "crawl")]
    rows = database.files_query(paths, project.source_types("documents"))
    with database.connect(workspace) as connection:
        found = connection.execute(f"select distinct dump from ({rows}) where dump is not null")
        return sorted(dump for (dump,) in found.fetchall())


class Preferences(Source):
    @staticmethod
    def check(workspace: Workspace) -> None:
        """An unknown name passes during an ingest, which may bring it, and while a shard is lost."""
        unknown = [name for name in workspace.settings.prefer if not _inputs(workspace, name)]
        if not unknown or workspace.awaited is not None or workspace.lost:
            return
        dumps = _dumps(workspace)
        for name in unknown:
            if name.lower() not in map(str.lower, dumps):
                known = [*dumps, *(entry.name for entry in catalog.entries(workspace).values())]
                raise FineduckError(
                    f"{name} is to be preferred, but is no input or dump of this workspace. "
                    f"{suggestion(name, known)} Give --prefer again, or --prefer none."
                )

    def rows(self, languages: Collection[str]) -> dict[str, Rows]:
        return {"preferences": list(enumerate(self.workspace.settings.prefer, 1))}

    def _best(self) -> dict[str, int]:
        """Return the priority of each shard's digest. Content that two inputs share gets the better one."""
        found: dict[str, int] = {}
        for priority, name in enumerate(self.workspace.settings.prefer, 1):
            for entry in _inputs(self.workspace, name):
                for shard in entry.shards:
                    found.setdefault(_digest(shard), priority)
        return found

    def _priorities(self) -> dict[Shard, int]:
        found = self._best()
        shards = self.shards.holding(None) if found else []
        return {each: found[_digest(each.name)] for each in shards if _digest(each.name) in found}

    def _packed_priorities(self) -> dict[Shard, list[tuple[int, int, int]]]:
        """Return the first row, the count and the priority of the preferred inputs in each pack."""
        found, spans = self._best(), defaultdict(set)
        for entry in catalog.entries(self.workspace).values() if found else ():
            if entry.pack and (priority := found.get(_digest(entry.shards[0]))):
                start, count = entry.rows["documents"]
                spans[entry.stored[0]].add((start, count, priority))
        return {each: sorted(spans[each]) for each in self.shards.holding(None) if each in spans}

    def views(self, languages: Collection[str]) -> dict[str, str]:
        priorities, parts = self._priorities(), []
        for priority in sorted(set(priorities.values())):
            paths = [
                each.file(self.workspace, "signals")
                for each in priorities
                if priorities[each] == priority
            ]
            keys = database.files_query(paths, {}, are_alike=False)
            parts.append(f"select doc_key, {priority}::bigint as priority from ({keys})")
        for pack, spans in self._packed_priorities().items():
            path = database.glob_literal(pack.file(self.workspace, "documents"))
            given = database.rows_query(dict.fromkeys(["start", "n", "priority"], "bigint"), spans)
            parts.append(
                f"select doc_key, priority from read_parquet({path}, file_row_number = true) join "
                f"(select unnest(range(start, start + n)) as file_row_number, priority from ({given})) "
                "using (file_row_number)"
            )
        nothing = database.empty_query(project.source_types("preferred_documents"))
        return {"preferred_documents": " union all ".join(parts) or nothing}

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        yield from super().fingerprints(languages)
        packed = {
            each: storage.fingerprint(spans) for each, spans in self._packed_priorities().items()
        }
        rows: Rows = [
            (language, shard.name, priority)
            for shard, priority in [*self._priorities().items(), *packed.items()]
            for language in self.shards.measured[shard]["languages"]
        ]
        yield from by_language(selector("preferred_documents"), rows, languages)
