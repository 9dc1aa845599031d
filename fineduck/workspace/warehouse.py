"""Views over the workspace: for a query, or as `warehouse.duckdb` for any DuckDB client."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from graphlib import TopologicalSorter
from pathlib import Path

import duckdb

from fineduck.base import storage
from fineduck.config import project, registered
from fineduck.workspace import ablations, database, own_models, tables
from fineduck.workspace.database import Connection
from fineduck.workspace.folder import Workspace
from fineduck.workspace.shards import Shards


def attach(
    connection: Connection, shards: Shards, languages: Collection[str] | None = None
) -> None:
    connection.execute("create schema if not exists workspace")
    shards.attach(connection, languages)
    attach_tables(connection, shards.workspace, languages)


def attach_registered(connection: Connection) -> None:
    for name, rows in registered.rows().items():
        query = database.rows_query(project.source_types(name), rows)
        connection.execute(f"create or replace view workspace.{name} as {query}")


def attach_tables(
    connection: Connection,
    workspace: Workspace,
    languages: Collection[str] | None = None,
    staged: Mapping[str, Path] = {},
    staged_languages: Collection[str] = (),
) -> None:
    """Make a view of each built or staged table, and of each view model whose parents are there.

    A staged table stands for the built one, or with `staged_languages` for just those.
    """
    attach_registered(connection)
    present = {f"workspace.{name}" for name in project.nodes("source")}
    own = own_models.built(workspace, staged)
    for name, model in (project.models() | own).items():
        files = tables.partitions(staged.get(name, workspace.tables / name), languages)
        if name in staged and staged_languages and "language" in model.types:
            rest = tables.partitions(workspace.tables / name, languages)
            files += [
                path for path in rest if path.stem[0] != "_" and path.stem not in staged_languages
            ]
        if files and not model.is_view:
            query = database.files_query(files, {})
            connection.execute(f'create or replace view "{name}" as {query}')
            present.add(name)
    # Binding the ablations' views would slow every query of a workspace that has none.
    idle = [] if ablations.attach(connection, workspace) else project.tagged("ablation")
    views = {
        name: model
        for name, model in (project.models() | own).items()
        if model.is_view and name not in idle
    }
    for name in TopologicalSorter(
        {name: view.parents for name, view in views.items()}
    ).static_order():
        if name in views and present.issuperset(views[name].parents):
            # Tables that another version of the models wrote may not fit; a build replaces them.
            # A user's view may call a text function, which other clients lack.
            with suppress(duckdb.BinderException, duckdb.CatalogException):
                query = own_models.sql_of(connection, views[name])
                connection.execute(f'create or replace view "{name}" as {query}')
                present.add(name)


def refresh(workspace: Workspace) -> None:
    """A new file takes the old one's name, so a client that has it open blocks nothing."""
    with (
        storage.replacing(workspace.warehouse) as temporary,
        duckdb.connect(temporary) as connection,
    ):
        attach(connection, Shards(workspace))
