"""Private in-memory DuckDB databases over a workspace's Parquet files."""

import json
import re
import tempfile
import uuid
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

import duckdb
import pyarrow as pa

from fineduck import languages
from fineduck.workspace import Workspace
from udfs import registry

Connection = duckdb.DuckDBPyConnection


def connect(workspace: Workspace) -> Connection:
    connection = duckdb.connect()
    configure(connection, workspace)
    return connection


def configure(connection: Connection, workspace: Workspace) -> None:
    """Set threads, memory and the spill folder, which is the workspace's disk for writers."""
    parent = workspace.scratch if workspace.is_locked else Path(tempfile.gettempdir())
    connection.execute(f"set temp_directory = {literal(parent / f'fineduck-{uuid.uuid4().hex}')}")
    connection.execute("set enable_progress_bar = false; set autoinstall_known_extensions = false")
    connection.execute("set parquet_metadata_cache = true; create schema if not exists workspace")
    if workspace.workers:
        connection.execute(f"set threads = {workspace.workers:d}")
    if limit := workspace.memory_limit:
        connection.execute(f"set memory_limit = {literal(limit.upper().removesuffix('B') + 'B')}")


def literal(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def glob_literal(path: Path) -> str:
    """DuckDB reads `[`, `*` and `?` in a path as a pattern."""
    return literal(re.sub(r"([\[*?])", r"[\1]", str(path)))


def empty_query(types: Mapping[str, str]) -> str:
    return f"select {', '.join(f'null::{kind} as {quoted(name)}' for name, kind in types.items())} where false"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def files_query(
    files: Sequence[Path], types: Mapping[str, str], only: Iterable[str] | None = None
) -> str:
    """Return a query for the files' rows, or those of some languages."""
    if not files:
        return empty_query(types)
    # DuckDB plans by the size of the first file, and from an empty one chooses quadratic joins.
    files = sorted(files, key=_size, reverse=True)
    query = f"select * from read_parquet([{', '.join(map(glob_literal, files))}], hive_partitioning = false)"
    return (
        query
        if only is None
        else f"{query} where language in ({', '.join(map(literal, only)) or 'null'})"
    )


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:  # a build has just removed it, which the query will report
        return 0


def create_table(
    connection: Connection, name: str, types: Mapping[str, str], rows: Sequence[Sequence[object]]
) -> None:
    connection.execute(f"create or replace table {name} as {empty_query(types)}")
    if rows:
        # Through JSON, since making an Arrow table of Python values imports pandas.
        records = literal(json.dumps([dict(zip(types, row, strict=True)) for row in rows]))
        parsed = f"unnest(from_json_strict({records}, {literal(json.dumps([dict(types)]))}))"
        connection.execute(f"insert into {name} select unnest(row) from (select {parsed} as row)")


def register_functions(connection: Connection, workspace: Workspace) -> None:
    """Register the UDFs with the workspace's identifier, tokenizers and bands."""
    from fineduck.ingest import identification
    from fineduck.ingest.tokenizer_choice import TokenizerChoice

    choice = cache(lambda: TokenizerChoice.of(workspace))

    @lru_cache(4096)
    def tokenizer_of(name: str) -> str:
        return choice()(languages.resolve(name, [name] if languages.is_label(name) else ()))

    def identify(texts: pa.Array) -> list[tuple[str, float]]:
        from udfs.scripts import scripts_of

        lid = workspace.settings.lid
        model = identification.model_of("builtin" if lid == "input" else lid)
        return [
            identity[:2] for identity in identification.identify(model, texts, scripts_of(texts))
        ]

    registry.register(
        connection, registry.Choices(tokenizer_of, identify, workspace.settings.dedup.banding)
    )
