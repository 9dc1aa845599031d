"""What ablations and mixes share: a seeded order of documents, and their stored token counts."""

import shutil
import uuid
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.base import storage
from fineduck.base.sql_files import SqlFiles
from fineduck.store import audit, database
from fineduck.store.database import Connection

# A first guess, which grows until a budget is met.
BYTES_PER_TOKEN = 4
# A stopped command loses the counts of at most so many batches.
_BATCHES_IN_A_FILE = 200


def draws(connection: Connection, seed: int) -> str:
    """Return a query for the order of `members`, which has doc_key, language, weight and bytes."""
    database.set_variables(connection, seed=seed)
    return SqlFiles(__file__)["draws"]


def further(reach: int, tokens: int, wanted: int) -> int:
    """Return how many bytes to tokenize next, when `reach` bytes gave too few tokens."""
    return int(1.1 * reach * min(4, wanted / max(tokens, 1))) + 1


class Counts:
    """What was measured of documents so far, as the view `measured`."""

    def __init__(
        self, connection: Connection, parent: Path, stamp: str, types: Mapping[str, str]
    ) -> None:
        """Counts that were made under another `stamp` are dropped."""
        self._connection, self._types, self.folder = connection, types, parent / stamp
        for outdated in set(parent.glob("*")) - {self.folder}:
            shutil.rmtree(outdated)
        for path in self.folder.glob("*.parquet"):
            if not audit.is_readable(path):
                path.unlink()
        self._attach()

    def _attach(self) -> None:
        stored = database.files_query(sorted(self.folder.glob("*.parquet")), self._types)
        self._connection.execute(
            f"create or replace view measured as select * replace (doc_key::uuid as doc_key) from ({stored})"
        )

    def add(self, batches: Iterable[pa.RecordBatch]) -> None:
        rest = iter(batches)
        while some := list(islice(rest, _BATCHES_IN_A_FILE)):
            with storage.replacing(self.folder / f"{uuid.uuid4().hex}.parquet") as temporary:
                pq.write_table(pa.Table.from_batches(some), temporary)
        self._attach()
