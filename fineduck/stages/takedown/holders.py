"""Which of the files that fineduck has written hold one of some documents."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

import duckdb
import pyarrow as pa

from fineduck.extract.io import files
from fineduck.stages.takedown.results import Removed
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.outputs import finishing
from fineduck.store.workspace import Workspace

_KEY = re.compile(rb"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_NAMES = pa.schema(dict.fromkeys(("doc_key", "id", "url", "language"), pa.string()))
_COLUMNS = dict.fromkeys(("doc_key", "id", "url"), "varchar")


def among(workspace: Workspace, places: Iterable[str], documents: Sequence[Removed]) -> list[str]:
    """Return the places that hold any. One that is remote or cannot be read is assumed to."""
    if not documents:
        return []
    rows = pa.Table.from_pylist(list(map(asdict, documents)), _NAMES)
    with database.connect(workspace) as connection:
        connection.register("removed", finishing.names(rows))
        keys = {each.doc_key.encode() for each in documents}
        return sorted(
            place
            for place in places
            if files.is_remote(place)
            or any(_holds(connection, path, keys) for path in _files(Path(place)))
        )


def _files(place: Path) -> list[Path]:
    if place.is_file():
        return [place]
    patterns = (
        "documents.parquet",
        "parquet/*/*.parquet",
        "data/*/*/*.parquet",
        "data/*/*/*.jsonl.gz",
    )
    return [path for pattern in patterns for path in place.glob(pattern)]


def _holds(connection: Connection, path: Path, keys: set[bytes]) -> bool:
    name = database.glob_literal(path)
    if path.suffix == ".parquet":
        rows = f"{database.empty_query(_COLUMNS)} union all by name from read_parquet({name})"
    else:
        rows = f"from read_json({name}, format = 'newline_delimited', columns = {_COLUMNS!r})"
    # Also by id and URL, since an export has no keys, and a key changes when its input does.
    found = (
        f"select 1 from ({rows}) where doc_key::varchar in (select doc_key from removed) "
        "or concat(id, ' ', url) in (select concat(id, ' ', url) from removed) limit 1"
    )
    try:
        if path.suffix.lower().startswith(".htm"):
            return not keys.isdisjoint(_KEY.findall(path.read_bytes()))
        return bool(connection.execute(found).fetchall())
    except (duckdb.Error, OSError):
        return True
