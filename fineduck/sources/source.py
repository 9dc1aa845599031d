"""The base classes of everything that a build reads."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from fineduck.base import code, storage
from fineduck.dbt import project
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.shards.listing import Shards
from fineduck.store.shards.side_files import SideFiles
from fineduck.store.workspace import Workspace

Rows = list[tuple[object, ...]]
# A language or None for all, the dbt selector of what a change outdates, and the fingerprint.
Fingerprint = tuple[str | None, str, str]


def selector(table: str) -> str:
    return f"source:workspace.{table}"


class Source:
    """Small tables are given as `rows`. Large ones are `views`, and need `fingerprints` of their own."""

    def __init__(self, shards: Shards) -> None:
        self.shards, self.workspace = shards, shards.workspace

    @staticmethod
    def check(workspace: Workspace) -> None:
        """Fail on unusable settings, before they are saved."""

    def rows(self, languages: Collection[str]) -> dict[str, Rows]:
        """Return each table's rows. A language, where there is one, comes first."""
        return {}

    def views(self, languages: Collection[str]) -> dict[str, str]:
        """Return each table's query."""
        return {}

    def attach(self, connection: Connection, languages: Collection[str]) -> None:
        for name, rows in self.rows(languages).items():
            database.create_table(connection, f"workspace.{name}", project.source_types(name), rows)
        for name, query in self.views(languages).items():
            database.create_views(connection, {f"workspace.{name}": query})

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        for name, rows in self.rows(languages).items():
            if "language" in project.source_types(name):
                yield from by_language(selector(name), rows, languages)
            else:
                yield None, selector(name), storage.fingerprint(rows)


class SideFileSource(Source):
    """A source whose `table` is stored in side files. A change outdates only the languages it touches."""

    table: str
    files: SideFiles

    @staticmethod
    def version(workspace: Workspace) -> str | None:
        """Cover the lists, settings and code that the files are made from. None means no files."""
        raise NotImplementedError

    def views(self, languages: Collection[str]) -> dict[str, str]:
        paths = self.files.stored(self.workspace, self.shards.holding(languages))
        return {self.table: database.files_query(paths, project.source_types(self.table))}

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        yield from super().fingerprints(languages)
        version = self.version(self.workspace)
        rows: Rows = [
            (language, found)
            for shard in self.shards.holding(None)
            if version and (found := self.files.fingerprint(self.workspace, shard, version))
            for language in self.shards.measured[shard]["languages"]
        ]
        yield from by_language(selector(self.table), rows, languages)


def by_language(selected: str, rows: Rows, languages: Collection[str]) -> Iterator[Fingerprint]:
    rows_of: dict[object, Rows] = {}
    for row in rows:
        rows_of.setdefault(row[0], []).append(row)
    return ((each, selected, storage.fingerprint(rows_of.get(each))) for each in languages)


def compiled(
    workspace: Workspace, pattern: str, made_from: str, write: Callable[[Path], object]
) -> Path:
    """Return the file in `.state/` that `write` compiles from the user's lists, calling it if need be.

    `made_from` also fills the `*` in the file's name. A command that runs without the lock, and
    so perhaps under other settings, can then never put its own lists in the place of a build's.
    """
    ledger, path = workspace.ledger, workspace.state / pattern.replace("*", made_from)
    if ledger.make(path, [made_from, code.everything()], write):
        ledger.remove(other for other in workspace.state.glob(pattern) if other != path)
    return path
