"""The workspace's copies of tables, as `frames/[reference/][NAME-]DIGEST.parquet`."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from fineduck.api.frames.reading import BATCH_ROWS, Frame
from fineduck.base.errors import FineduckError
from fineduck.store.shards import catalog
from fineduck.store.shards.catalog import Corpus
from fineduck.store.workspace import Workspace

ROW_GROUP_BYTES = 32 << 20
_NAME = re.compile(r"\w[\w.-]{0,49}")
_FILE = re.compile(rf"(?:({_NAME.pattern})-)?([0-9a-f]{{16}})\.parquet")
_FOLDERS: dict[Corpus, str] = {"crawl": "frames", "reference": "frames/reference"}


class Saved(NamedTuple):
    corpus: Corpus
    name: str | None
    digest: str

    def path(self, workspace: Workspace) -> Path:
        stem = f"{self.name}-{self.digest}" if self.name else self.digest
        return (workspace.folder / _FOLDERS[self.corpus]).resolve() / f"{stem}.parquet"


def checked_name(name: object) -> str:
    """Return the name in lower case, since some disks ignore case."""
    if not (isinstance(name, str) and _NAME.fullmatch(name.lower())):
        raise FineduckError(
            f"{name!r:.60} cannot name a table. Use up to 50 letters, digits, dots and dashes."
        )
    return name.lower()


def saved(workspace: Workspace) -> list[Saved]:
    """Return the tables that have a file, or had one that was read."""
    folders = {(workspace.folder / name).resolve(): corpus for corpus, name in _FOLDERS.items()}
    paths = used(workspace).union(*(folder.glob("*.parquet") for folder in folders))
    return [
        Saved(folders[path.parent], found[1], found[2])
        for path in sorted(paths)
        if path.parent in folders and (found := _FILE.fullmatch(path.name))
    ]


def used(workspace: Workspace) -> set[Path]:
    return {Path(entry.location) for entry in catalog.readable(workspace)}


def remove_unused(workspace: Workspace, tables: Collection[Saved]) -> None:
    if not tables:
        return
    for path in {each.path(workspace) for each in tables} - used(workspace):
        path.unlink(missing_ok=True)
    for folder in reversed(_FOLDERS.values()):
        # It goes only if it is empty.
        with suppress(OSError):
            (workspace.folder / folder).rmdir()


def _plain(kind: pa.DataType, for_digest: bool = False) -> pa.DataType:
    """Return one spelling of a type that libraries spell in several ways."""
    types = pa.types
    if types.is_dictionary(kind):
        return _plain(kind.value_type, for_digest)
    if types.is_string(kind) or types.is_string_view(kind):
        return pa.large_string()
    if types.is_binary(kind) or types.is_binary_view(kind):
        return pa.large_binary()
    if types.is_list(kind) or types.is_large_list(kind):
        return pa.large_list(_plain(kind.value_type, for_digest))
    if types.is_struct(kind):
        return pa.struct([(each.name, _plain(each.type, for_digest)) for each in kind])
    # Dates are hashed as numbers: Python cannot hold all, and their repr depends on the install.
    if for_digest and isinstance(kind, pa.BaseExtensionType):
        return _plain(kind.storage_type, for_digest)
    if for_digest and types.is_temporal(kind) and not types.is_interval(kind):
        return pa.int32() if kind.bit_width == 32 else pa.int64()
    return kind


def _batches(frame: Frame) -> Iterator[pa.Table]:
    """Yield the rows under one schema, after an empty table of it."""
    schema = None
    for part in frame.parts:
        if not isinstance(part, pa.Table | pa.RecordBatch):
            raise ValueError(f"it holds {part!r:.60} among its batches")
        if schema is None:
            schema = pa.schema([(each.name, _plain(each.type)) for each in part.schema])
            if twice := [name for name, count in Counter(schema.names).items() if count > 1]:
                raise ValueError(f"it has two columns named '{twice[0]}'")
            if not schema.names:
                break
            yield schema.empty_table()
        if odd := sorted(set(part.schema.names) ^ set(schema.names)):
            raise ValueError(f"only some of its batches have the column '{odd[0]}'")
        for start in range(0, part.num_rows, BATCH_ROWS):
            rows = part.slice(start, BATCH_ROWS)
            yield pa.table([_cast(rows[field.name], field) for field in schema], schema=schema)
    if schema is None or not schema.names:
        raise ValueError("it has no columns")


def _cast(column: pa.Array, field: pa.Field) -> pa.Array:
    kind = _plain(column.type)
    if kind != field.type and not pa.types.is_null(kind):
        raise ValueError(f"its column '{field.name}' changes from {field.type} to {kind}")
    return column.cast(field.type)


def _explained(frame: Frame) -> Iterator[pa.Table]:
    try:
        yield from _batches(frame)
    # A lazy table runs the user's own query or function, which may raise anything.
    except Exception as error:
        raise _refusal(frame, error) from error


def _refusal(frame: Frame, error: Exception) -> FineduckError:
    problem = str(error).strip().partition("\n")[0][:200].rstrip(".") or type(error).__name__
    return FineduckError(f"{frame.title} cannot be read: {problem}. Mend that and give it again.")


class _Digest:
    """A hash of the columns and rows alone, whatever library held them, and in whatever batches."""

    def __init__(self, schema: pa.Schema) -> None:
        self._types = [_plain(kind, for_digest=True) for kind in schema.types]
        self.hash = xxhash.xxh3_64(ascii([(each.name, str(each.type)) for each in schema]).encode())

    def add(self, rows: pa.Table) -> None:
        columns = (each.cast(kind) for each, kind in zip(rows.columns, self._types, strict=True))
        for row in zip(*(each.to_pylist() for each in columns), strict=True):
            self.hash.update(ascii(row).encode())


def digest_of(frame: Frame, copy_to: Path | None = None) -> str:
    """Read the table once, holding no more than a row group of it."""
    batches = _explained(frame)
    schema = next(batches).schema
    digest, size = _Digest(schema), 0
    held = [schema.empty_table()]
    try:
        with ExitStack() as stack:
            writer = copy_to and stack.enter_context(
                pq.ParquetWriter(copy_to, schema, compression="zstd", write_page_checksum=True)
            )
            for rows in batches:
                digest.add(rows)
                if writer:
                    held.append(rows)
                    if (size := size + rows.nbytes) >= ROW_GROUP_BYTES:
                        writer.write_table(pa.concat_tables(held))
                        held, size = held[:1], 0
            if writer:
                writer.write_table(pa.concat_tables(held))
    except (pa.ArrowException, ValueError, OverflowError) as error:
        raise _refusal(frame, error) from error
    return digest.hash.hexdigest()
