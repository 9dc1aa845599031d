"""Fills a token budget for a mix or an ablation, tokenizing only as much text as that needs."""

import shutil
import uuid
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.base import storage
from fineduck.store import audit, database
from fineduck.store.database import Connection

# A first guess, which grows until a budget is met.
BYTES_PER_TOKEN = 4
# A stopped command loses the counts of at most so many batches.
_BATCHES_IN_A_FILE = 200


def materialize(connection: Connection, model: str) -> None:
    """Replace a view by a table of its rows, so that later models do not compute it again.

    A second call renews the table.
    """
    if not connection.execute(f"from duckdb_tables() where table_name = '{model}'").fetchall():
        connection.execute(f"alter view {model} rename to {model}_query")
    connection.execute(f"create or replace table {model} as from {model}_query")


def further(reach: int, tokens: int, wanted: int) -> int:
    """Return how many bytes to tokenize next, when `reach` bytes gave too few tokens."""
    return int(1.1 * reach * min(4, wanted / max(tokens, 1))) + 1


class Counts:
    """The cached counts of the texts that have been tokenized, as the source `workspace.token_counts`."""

    def __init__(self, connection: Connection, parent: Path, made_from: str) -> None:
        """Counts that were made from another tokenizer, other settings or other code are deleted."""
        self._connection, self.folder = connection, parent / made_from
        for outdated in set(parent.glob("*")) - {self.folder}:
            shutil.rmtree(outdated)
        for path in self.folder.glob("*.parquet"):
            if not audit.is_readable(path):
                path.unlink()
        self._attach()

    def _attach(self) -> None:
        if paths := sorted(self.folder.glob("*.parquet")):
            stored = database.files_query(paths, {})
            query = f"select * replace (doc_key::uuid as doc_key) from ({stored})"
            database.create_views(self._connection, {"workspace.token_counts": query})

    def add(self, batches: Iterable[pa.RecordBatch]) -> None:
        rest = iter(batches)
        while some := list(islice(rest, _BATCHES_IN_A_FILE)):
            with storage.replacing(self.folder / f"{uuid.uuid4().hex}.parquet") as temporary:
                pq.write_table(pa.Table.from_batches(some), temporary)
        self._attach()
