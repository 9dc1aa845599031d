"""A row's columns besides those that fineduck reads itself, as one JSON object."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, lru_cache
from threading import get_ident
from typing import Any

import duckdb
import pyarrow as pa

from fineduck.extract import limits
from fineduck.extract.io.opened_file import ReadContext
from fineduck.extract.tables import column_types
from fineduck.extract.tables.column_types import TEXT, UNKNOWN, Type, Types

# Columns without a name, and those in which pandas writes row numbers.
_UNWANTED = re.compile(r"|unnamed:_0|_index_level_\d+_")
_NULLS = {None, "null", "NaN"}


@lru_cache(4096)
def plain_name(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


@lru_cache(64)
def _stored_names(names: tuple[str, ...]) -> dict[str, str]:
    found: dict[str, str] = {}
    for name in names:
        stored = "".join(filter(str.isprintable, plain_name(name)))
        while stored and stored in found.values():
            stored += "_2"
        if not _UNWANTED.fullmatch(stored) and len(found) < limits.OTHER_COLUMNS:
            found[name] = stored
    return found


class OtherColumns:
    """The other columns of one table. `types` grows as its rows are read."""

    def __init__(self, source: str, context: ReadContext) -> None:
        self._source, self._context = source, context
        self.types: Types = {}
        self._stored: dict[str, str] = {}

    def of_values(self, row: Mapping[str, Any], are_cells: bool) -> str | None:
        cells = {}
        for name, stored in self._names(row).items():
            value = row[name] if row[name] == row[name] else None
            kind = column_types.of_cell(row[name]) if are_cells else column_types.of_value(value)
            if kind != self.types.get(stored):
                self.types[stored] = column_types.joined(self.types.get(stored, UNKNOWN), kind)
            if not (are_cells and not value):
                cells[stored] = json.dumps(value, ensure_ascii=False, default=str)
        return self._object(cells.items())

    def add_schema(self, schema: pa.Schema, read: Collection[str]) -> list[str]:
        """Note the types of an Arrow table's other columns, and return their names."""
        fields = {field.name: field for field in schema if field.name not in read}
        self._stored = {}
        for name, stored in self._names(fields).items():
            try:
                kind = _type_of(pa.schema([fields[name].with_name("c")]).serialize().to_pybytes())
            except (duckdb.Error, pa.ArrowException):
                self._warn(name, f"has the type {fields[name].type}, which DuckDB lacks")
                continue
            self.types[stored] = column_types.joined(self.types.get(stored, UNKNOWN), kind)
            self._stored[name] = stored
        return list(self._stored)

    def of_batch(self, batch: pa.RecordBatch) -> Iterator[str | None]:
        """Let DuckDB write each value's JSON, so that it later reads the same value back."""
        names = list(self._stored.values())
        columns = {f"c{at}": batch[name] for at, name in enumerate(self._stored)}
        written = ", ".join(f"to_json({name})" for name in columns)
        rows = []
        if names:
            # DuckDB finds the variable by its name, in a third of the time that a relation takes.
            stream = pa.table(columns).__arrow_c_stream__()  # noqa: F841
            rows = _cursor(get_ident()).execute(f"select {written} from stream").fetchall()
        return (self._object(zip(names, row, strict=True)) for row in rows or [()] * len(batch))

    def _names(self, names: Collection[str]) -> dict[str, str]:
        found = _stored_names(tuple(names))
        new = [stored for stored in found.values() if stored not in self.types]
        if max(len(self.types) + len(new), len(names)) <= limits.OTHER_COLUMNS:
            return found
        self._context.warn(
            "many columns",
            f"{self._source} has over {limits.OTHER_COLUMNS} other columns, and only the first are stored.",
        )
        left_out = set(new[limits.OTHER_COLUMNS - len(self.types) :])
        return {name: stored for name, stored in found.items() if stored not in left_out}

    def _object(self, cells: Iterable[tuple[str, str | None]]) -> str | None:
        members = []
        for name, cell in cells:
            if cell and len(cell) > limits.OTHER_VALUE_CHARACTERS:
                self._warn(name, f"has values of over {limits.OTHER_VALUE_CHARACTERS:,} characters")
            elif cell not in _NULLS:
                members.append(f"{_key(name)}:{cell}")
        return f"{{{','.join(members)}}}".encode(errors="replace").decode() if members else None

    def _warn(self, name: str, problem: str) -> None:
        self._context.warn(
            f"column {name}",
            f"{self._source}: the column '{name[:80]}' {problem}. Such values are not stored.",
        )


@lru_cache(4096)
def _key(name: str) -> str:
    return json.dumps(name)


@cache
def _database() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"threads": 1})


@lru_cache(64)
def _cursor(thread: int) -> duckdb.DuckDBPyConnection:
    """Each thread gets its own, since threads may not share a connection."""
    return _database().cursor().execute("set timezone = 'UTC'; set enable_progress_bar = false")


@lru_cache(256)
def _type_of(schema: bytes) -> Type:
    """Return DuckDB's type for a serialized schema's one field, whose metadata may decide it."""
    table = pa.ipc.read_schema(pa.py_buffer(schema)).empty_table()
    return _type(_cursor(get_ident()).from_arrow(table).types[0])


def _type(kind: Any) -> Type:
    if kind.id in {"list", "array"}:
        return [_type(kind.children[0][1])]
    if kind.id == "struct":
        return column_types.struct({name: _type(inner) for name, inner in kind.children})
    return {"null": UNKNOWN, "union": TEXT, "enum": TEXT}.get(kind.id, str(kind))
