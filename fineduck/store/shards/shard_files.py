"""Parquet files in the shape that the dbt sources declare."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.base.errors import FineduckError
from fineduck.dbt import project
from fineduck.store.workspace import Workspace

_TYPES = {
    "uuid": pa.uuid(),
    "varchar": pa.large_string(),
    "timestamp": pa.timestamp("us"),
    "double": pa.float64(),
    "bigint": pa.int64(),
    "integer": pa.int32(),
    "ubigint": pa.uint64(),
    "boolean": pa.bool_(),
}
# Statistics on other columns would only swell the footer, which every query reads.
_SEARCHED = ["language", "doc_key"]


def _type(kind: str) -> pa.DataType:
    if kind.endswith("[]"):
        return pa.large_list(_type(kind[:-2]))
    if kind.startswith("struct("):
        return pa.struct(schema_of(dict(map(str.split, kind[7:-1].split(",")))))
    return _TYPES[kind]


def schema_of(types: Mapping[str, str]) -> pa.Schema:
    return pa.schema((name, _type(kind)) for name, kind in types.items())


def schema(source: str) -> pa.Schema:
    return schema_of(project.source_types(source))


def conformed(
    tables: Iterable[pa.Table], source: str, extra: Mapping[str, pa.DataType] = {}
) -> pa.Table:
    """Stack tables under the source's schema; a column that a table lacks is null."""
    target = pa.schema([*schema(source), *extra.items()])
    tables = list(tables)
    for name in sorted({name for table in tables for name in table.column_names} - {*target.names}):
        raise FineduckError(f"{source} has no column '{name}'. Declare it as a metric.")
    parts = [
        pa.table(
            [
                table[each.name]
                if each.name in table.column_names
                else pa.nulls(len(table), each.type)
                for each in target
            ],
            schema=target,
        )
        for table in tables
    ]
    return pa.concat_tables(parts or [target.empty_table()])


def write(workspace: Workspace, table: pa.Table, path: Path, group_rows: int = 8192) -> None:
    with workspace.ledger.replacing(path) as temporary:
        write_unrecorded(table, temporary, group_rows)


def write_unrecorded(
    table: pa.Table, path: Path, group_rows: int, encodings: Mapping[str, str] | None = None
) -> None:
    """With `encodings`, only text has a dictionary: to hashes and ratios it just adds an index."""
    texts = [each.name for each in table.schema if each.type == _TYPES["varchar"]]
    pq.write_table(
        table,
        path,
        compression="zstd",
        compression_level=9 if encodings else 1,
        row_group_size=group_rows,
        use_dictionary=texts if encodings else True,
        column_encoding=encodings,
        write_statistics=[name for name in _SEARCHED if name in table.column_names],
    )
