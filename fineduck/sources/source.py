"""The one shape of everything that a build reads."""

from collections.abc import Collection, Iterator

from fineduck.base import storage
from fineduck.dbt import project
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

Rows = list[tuple[object, ...]]
# A language or None for all, the dbt selector of what a change outdates, and the fingerprint.
Fingerprint = tuple[str | None, str, str]


def selector(table: str) -> str:
    return f"source:workspace.{table}"


class Source:
    """A source of small tables gives their `rows`. One of files attaches and fingerprints them."""

    def __init__(self, shards: Shards) -> None:
        self.shards, self.workspace = shards, shards.workspace

    @staticmethod
    def check(workspace: Workspace) -> None:
        """Fail on unusable settings, before they are remembered."""

    def rows(self, languages: Collection[str]) -> dict[str, Rows]:
        """Return each table's rows. A language, where there is one, comes first."""
        return {}

    def attach(self, connection: Connection, languages: Collection[str]) -> None:
        for name, rows in self.rows(languages).items():
            database.create_table(connection, f"workspace.{name}", project.source_types(name), rows)

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        for name, rows in self.rows(languages).items():
            if "language" in project.source_types(name):
                yield from by_language(selector(name), rows, languages)
            else:
                yield None, selector(name), storage.fingerprint(rows)


def by_language(selected: str, rows: Rows, languages: Collection[str]) -> Iterator[Fingerprint]:
    of: dict[object, Rows] = {}
    for row in rows:
        of.setdefault(row[0], []).append(row)
    return ((each, selected, storage.fingerprint(of.get(each))) for each in languages)


def attach_view(connection: Connection, table: str, query: str) -> None:
    database.create_views(connection, {f"workspace.{table}": query})
