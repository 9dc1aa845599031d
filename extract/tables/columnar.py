"""Records of Parquet and Arrow files."""

import mmap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count

import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.extract import UnreadableError
from fineduck.extract.io.opened_file import OpenedFile
from fineduck.extract.records import Record
from fineduck.extract.tables.columns import Columns, Row, flattened, plain_name

BATCH_ROWS = 256
ARROW_FILE, ARROW_STREAM, FEATHER_V1 = b"ARROW1\0\0", b"\xff\xff\xff\xff", b"FEA1"


@contextmanager
def explained(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError, OverflowError, KeyError) as error:
        # Arrow reports bad bytes as an OSError without a number; one with a number is the disk's.
        if getattr(error, "errno", None):
            raise
        problem = str(error).strip().partition("\n")[0][:200]
        raise UnreadableError(
            f"{name} is damaged {kind} ({problem}). Fetch or write it again."
        ) from None


def parquet_records(opened: OpenedFile) -> Iterator[Record]:
    columns = Columns(opened.name, opened.context)
    with opened.seekable() as file, explained(opened.name, "Parquet"):
        parquet = pq.ParquetFile(
            file, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True
        )
        schema = parquet.schema_arrow
        names, wanted, others = _column_names(schema, columns)
        read = list(dict.fromkeys([*wanted, *others]))
        batches = parquet.iter_batches(BATCH_ROWS, columns=read, use_threads=False)
        yield from columns.flat_records(_rows(batches, wanted, columns, 1), names)


def arrow_records(opened: OpenedFile) -> Iterator[Record]:
    if opened.scanner.peek(4) == FEATHER_V1:
        raise UnreadableError(
            f"{opened.name} is Feather of version 1. Save it as version 2, or as Parquet."
        )
    columns, position = Columns(opened.name, opened.context), 0
    with opened.seekable(on_disk=True) as file, explained(opened.name, "Arrow"):
        # Mapped, so that a huge batch, or a damaged length, takes no memory.
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        for schema, batches in _tables(content):
            names, wanted, _ = _column_names(schema, columns)
            rows = _rows(batches, wanted, columns, position + 1)
            for record in columns.flat_records(rows, names):
                position = record.position
                yield record
        # Arrow takes a stream that was cut between two batches for whole, so look for its end mark.
        if content[:8] != ARROW_FILE and content[-8:] != ARROW_STREAM + bytes(4):
            yield Record(position + 1, skip_reason="truncated")


def _tables(content: mmap.mmap) -> Iterator[tuple[pa.Schema, Iterable[pa.RecordBatch]]]:
    source = pa.BufferReader(pa.py_buffer(content))
    if content[:8] == ARROW_FILE:
        reader = pa.ipc.open_file(source)
        yield reader.schema, map(reader.get_batch, range(reader.num_record_batches))
        return
    # A program that appends to a file writes one stream after another.
    while source.tell() < len(content):
        reader = pa.ipc.open_stream(source)
        yield reader.schema, reader


def _column_names(schema: pa.Schema, columns: Columns) -> tuple[list[str], list[str], list[str]]:
    """Return all columns, those with a record's fields, and the others, whose types are noted."""
    names = [name for field in schema for name in _leaves(field)]
    holders = [name for name in names if plain_name(name) in columns.holders]
    wanted = list(dict.fromkeys([*columns.match(tuple(names)).values(), *holders]))
    return names, wanted, columns.others.add_schema(schema, columns.consumed(names))


def _leaves(field: pa.Field) -> list[str]:
    if not pa.types.is_struct(field.type):
        return [field.name]
    return [name for inner in field.flatten() for name in _leaves(inner)]


def _rows(
    batches: Iterable[pa.RecordBatch], wanted: list[str], columns: Columns, first: int
) -> Iterator[tuple[int, Row, str | None]]:
    numbers = count(first)
    for batch in batches if wanted else ():
        batch.validate(full=True)
        for part in (batch.slice(start, BATCH_ROWS) for start in range(0, len(batch), BATCH_ROWS)):
            table = pa.Table.from_batches([part])
            while any(pa.types.is_struct(field.type) for field in table.schema):
                table = table.flatten()
            rows = table.select(wanted).to_pylist()
            for row, others in zip(rows, columns.others.of_batch(part), strict=True):
                yield next(numbers), flattened(row, columns.holders), others
