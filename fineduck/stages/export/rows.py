"""Reads the exported rows a few shards at a time, so that DuckDB never holds many texts."""

from collections.abc import Iterator

import pyarrow as pa

from fineduck import scorers
from fineduck.base.sql_files import SqlFiles
from fineduck.stages.export import kept_columns, rights
from fineduck.stages.export.column_types import Type
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.outputs.releasing import require_scores
from fineduck.store.queries import warehouse
from fineduck.store.shards.catalog import Shard
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

BATCH_ROWS = 1024
# The most text in a shard, and how far its file is taken to have compressed that.
_SHARD_BYTES, _COMPRESSION = 32 << 20, 5
_SQL = SqlFiles(__file__)
_TABLES = (
    "from documents, verdicts, outcomes, recipe_steps, int_exported_scores, signals, input_columns"
)


class Rows:
    """`folders` has each one's subset, split and likely bytes, in their order.

    `types` are those of the kept columns, and `lacking` has the columns that each language goes without.
    """

    def __init__(
        self, connection: Connection, shards: Shards, languages: list[str], hand_bytes: int
    ) -> None:
        self._connection, self._languages, settings = (
            connection,
            languages,
            shards.workspace.settings,
        )
        self._hands = [shards.only(hand) for hand in _hands(shards, hand_bytes)]
        warehouse.attach(connection, shards, languages, _TABLES)
        require_scores(connection)
        database.set_variables(
            connection,
            removed=settings.export.removed,
            rehydrate=settings.export.rehydrate,
        )
        self.types, self.lacking = _attach_columns(connection, shards.workspace, languages)
        keys = (
            f"select {number} as hand, doc_key from ({hand.views(languages)['workspace.signals']})"
            for number, hand in enumerate(self._hands)
        )
        database.create_views(connection, {"hands": " union all ".join(keys)})
        connection.execute("set preserve_insertion_order = false")
        for name in ("chosen", "folders"):
            connection.execute(f"create temporary table {name} as {_SQL[name]}")
        self.folders: list[tuple[str, str, int]] = connection.execute(
            "select subset, split, bytes from folders order by folder"
        ).fetchall()

    def batches(self) -> Iterator[pa.RecordBatch]:
        """Yield the rows in no order."""
        for number, hand in enumerate(self._hands):
            if len(self._hands) > 1:
                hand.attach(self._connection, self._languages)
            database.set_variables(self._connection, hand=number)
            yield from self._connection.sql(_SQL["rows"]).to_arrow_reader(BATCH_ROWS)


def _hands(shards: Shards, most_bytes: int) -> Iterator[list[Shard]]:
    hand: list[Shard] = []
    filled = 0
    for shard in shards.measured:
        stored = shard.file(shards.workspace, "documents").stat().st_size
        size = min(_SHARD_BYTES, _COMPRESSION * stored)
        if hand and filled + size > most_bytes:
            yield hand
            hand, filled = [], 0
        hand.append(shard)
        filled += size
    yield hand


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
