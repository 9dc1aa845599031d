"""Reads the exported rows a few shards at a time, so that DuckDB never holds many texts."""

from collections.abc import Iterator

import pyarrow as pa

from fineduck import scorers
from fineduck.base.sql_files import SqlFiles
from fineduck.stages.export import kept_columns, rights
from fineduck.stages.export.column_types import Type
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.outputs import texts
from fineduck.store.outputs.checks import require_scores
from fineduck.store.queries import warehouse
from fineduck.store.shards.catalog import Shard
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

BATCH_ROWS = 1024
# The most text in a shard, and the assumed compression ratio of its file.
_SHARD_BYTES, _COMPRESSION = 32 << 20, 5
_SQL = SqlFiles(__file__)
_TABLES = (
    "from documents, int_exported_documents, outcomes, recipe_steps, int_exported_scores, signals, "
    "input_columns"
)


class Rows:
    """`folders` has each folder's subset, split and likely bytes, in their order.

    `types` are those of the kept columns, and `lacking` has the columns that each language goes without.
    """

    def __init__(
        self, connection: Connection, shards: Shards, languages: list[str], partition_bytes: int
    ) -> None:
        self._connection, self._languages = connection, languages
        self._partitions = [shards.only(each) for each in _partitions(shards, partition_bytes)]
        warehouse.attach(connection, shards, languages, _TABLES)
        require_scores(connection)
        settings = shards.workspace.settings.export
        database.set_variables(connection, removed=settings.removed, rehydrate=settings.rehydrate)
        self.types, self.lacking = _attach_columns(connection, shards.workspace, languages)
        signals = (each.views(languages)["workspace.signals"] for each in self._partitions)
        keys = (
            f"select {number} as partition_number, doc_key from ({query})"
            for number, query in enumerate(signals)
        )
        database.create_views(connection, {"partitions": " union all ".join(keys)})
        connection.execute("set preserve_insertion_order = false")
        for name in ("chosen", "folders"):
            connection.execute(f"create table {name} as {_SQL[name]}")
        self.folders: list[tuple[str, str, int]] = connection.execute(
            "select subset, split, bytes from folders order by folder"
        ).fetchall()

    def batches(self) -> Iterator[pa.RecordBatch]:
        """Yield the rows in no order."""
        for number, partition in enumerate(self._partitions):
            partition.attach(self._connection, self._languages)
            wanted = f"from chosen where partition_number = {number}"
            yield from texts.read(self._connection, wanted, _SQL["rows"], BATCH_ROWS)


def _partitions(shards: Shards, most_bytes: int) -> Iterator[list[Shard]]:
    partition: list[Shard] = []
    filled = 0
    for shard in shards.measured:
        stored = shard.file(shards.workspace, "documents").stat().st_size
        size = min(_SHARD_BYTES, _COMPRESSION * stored)
        if partition and filled + size > most_bytes:
            yield partition
            partition, filled = [], 0
        partition.append(shard)
        filled += size
    yield partition


def _attach_columns(
    connection: database.Connection, workspace: Workspace, languages: list[str]
) -> tuple[dict[str, Type], dict[str, list[str]]]:
    """Return the types of the kept columns, and the columns that each language goes without."""
    scored = set(connection.execute("select distinct language, scorer from scores").fetchall())
    lacking = {
        language: [
            column
            for name, scorer in scorers.registered().items()
            if (language, name) not in scored
            for column in scorer.columns()
        ]
        for language in languages
    }
    columns, licensed = kept_columns.chosen(workspace), rights.only_open(connection)
    if licensed and kept_columns.LICENCE not in columns:
        columns.append(kept_columns.LICENCE)
        for language in lacking.keys() - licensed:
            lacking[language].append(kept_columns.LICENCE.name)
    is_json = workspace.settings.export.file_format == "jsonl"
    return kept_columns.attach(connection, columns, is_json), lacking
