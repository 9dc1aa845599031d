"""The sources that every build has: the dbt project with its seeds, and the shards."""

from collections.abc import Collection, Iterator
from functools import cache

from fineduck.base import code, storage
from fineduck.dbt import project, registered, runner
from fineduck.sources.source import Fingerprint, Source, selector
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.workspace import Workspace

# What a changed project outdates.
EVERYTHING = "*"


class Project(Source):
    def attach(self, connection: Connection, languages: Collection[str]) -> None:
        for name in project.nodes("seed"):
            attach_seed(connection, self.workspace, name)

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        program = runner.version(), code.of("", libraries=("duckdb",)), registered.rows()
        yield None, EVERYTHING, storage.fingerprint(*program)
        for name in project.nodes("seed"):
            yield None, name, storage.checksum(self.workspace.seeds.path(name))


def attach_seed(connection: Connection, workspace: Workspace, name: str) -> None:
    types = project.nodes("seed")[name].types
    if workspace.seeds.is_own(name):
        rows = [tuple(row.values()) for row in workspace.seeds.rows(name)]
        database.create_table(connection, name, types, rows)
    else:
        # Our own files have one dialect, and 25,000 rows that need not pass through Python.
        path = database.glob_literal(workspace.seeds.path(name))
        read = f"read_csv({path}, header = true, auto_detect = false, columns = {types!r})"
        if name in _read_by_builds():
            connection.execute(f"create or replace table {name} as from {read}")
        else:
            database.create_views(connection, {name: f"from {read}"})


@cache
def _read_by_builds() -> set[str]:
    """Any other seed, such as the language tree, is loaded only if a query reads it."""
    usual = (each for each in project.models().values() if "on_demand" not in each.tags)
    return {parent for each in usual for parent in each.parents}


class Signals(Source):
    def attach(self, connection: Connection, languages: Collection[str]) -> None:
        is_all = len(languages) == len(self.shards.languages())
        self.shards.attach(connection, None if is_all else languages)

    def fingerprints(self, languages: Collection[str]) -> Iterator[Fingerprint]:
        for language, table, value in self.shards.fingerprints():
            yield language, selector(table), value
