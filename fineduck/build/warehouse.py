"""Views over the workspace: for a query, or as `warehouse.duckdb` for any DuckDB client."""

from collections.abc import Collection

import duckdb

from fineduck import storage
from fineduck.build import tables
from fineduck.build.database import Connection
from fineduck.build.shards import Shards
from fineduck.workspace import Workspace


def attach(
    connection: Connection, shards: Shards, languages: Collection[str] | None = None
) -> None:
    connection.execute("create schema if not exists workspace")
    shards.attach(connection, languages)
    tables.attach(connection, shards.workspace, languages)


def refresh(workspace: Workspace) -> None:
    """A new file takes the old one's name, so a client that has it open blocks nothing."""
    with (
        storage.replacing(workspace.warehouse) as temporary,
        duckdb.connect(temporary) as connection,
    ):
        attach(connection, Shards(workspace))
