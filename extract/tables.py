"""Records of JSONL, CSV, TSV and Parquet files."""

import codecs
import json
from collections.abc import Iterator
from itertools import chain, count, islice
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from extract import InputError, delimited, limits
from extract.columns import Columns, flattened
from extract.records import Record
from extract.streams import Scanner

OPENING_ROWS = 100


def opening_bytes(source: str, scanner: Scanner) -> bytes:
    """Return the start of the content, to tell its format by."""
    start = scanner.peek(256).removeprefix(codecs.BOM_UTF8).lstrip()
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{source} is saved as UTF-16. Save it as UTF-8.")
    return start


def _lines(scanner: Scanner) -> Iterator[bytes | Record]:
    """Yield each line, or a skipped record in its place."""
    if scanner.peek(3) == codecs.BOM_UTF8:
        scanner.skip(3)
    for number in count(1):
        line = scanner.readline(limits.RECORD_BYTES)
        is_too_long = len(line) == limits.RECORD_BYTES and not line.endswith(b"\n")
        if is_too_long:
            scanner.skip_to(b"\n")
            line = scanner.read(1)
        if not line.endswith(b"\n") and (damage := scanner.take_damage()):
            yield Record(number, skip_reason=damage.reason)
        elif is_too_long:
            yield Record(number, skip_reason="record_too_large")
        elif line:
            yield line
        else:
            return


def jsonl_records(source: str, scanner: Scanner, columns: Columns) -> Iterator[Record]:
    rows = json_rows(scanner)
    opening: list[tuple[int, dict[str, Any] | Record]] = []
    names: dict[str, None] = {}
    for number, row in islice(rows, OPENING_ROWS):
        opening.append((number, row))
        if isinstance(row, dict):
            names.update(dict.fromkeys(row))
            if len(opening) >= 10 and "text" in columns.match(tuple(names)):
                break
    if names:
        columns.require(names)
    elif any(isinstance(row, Record) and row.skip_reason == "invalid_json" for _, row in opening):
        raise InputError(
            f"{source} is not JSON Lines: no line of its opening is a JSON object. "
            "Write one object per line, for example with jq -c '.[]'."
        )
    for number, row in chain(opening, rows):
        yield row if isinstance(row, Record) else columns.record(number, row)


def json_rows(scanner: Scanner) -> Iterator[tuple[int, dict[str, Any] | Record]]:
    for number, line in enumerate(_lines(scanner), 1):
        if isinstance(line, Record):
            yield number, line
        elif line.strip(b" \t\r\n\x1a"):
            try:
                # Files joined with `cat` have byte-order marks in the middle.
                row = json.loads(line.decode("utf-8-sig"), strict=False)
                yield number, flattened(row)
            except UnicodeDecodeError:
                yield number, Record(number, skip_reason="invalid_utf8")
            except (ValueError, TypeError, AttributeError, RecursionError):
                yield number, Record(number, skip_reason="invalid_json")


def csv_records(source: str, scanner: Scanner, columns: Columns) -> Iterator[Record]:
    def known(cells: list[str]) -> int:
        found = columns.match(tuple(cells))
        return len(found) * ("text" in found)

    rows = delimited.rows(source, csv_lines(source, scanner), known)
    _, header = next(rows, (0, []))
    if not header:
        return
    columns.require(header)
    for field, name in columns.match(tuple(header)).items():
        if header.count(name) > 1:
            raise InputError(
                f"{source} has two columns named '{name}'. Rename the one that is not the {field}."
            )
    filled = max(at for at, name in enumerate(header, 1) if name.strip())
    for number, cells in rows:
        if len(cells) < filled or any(cell.strip() for cell in cells[len(header) :]):
            yield Record(number, skip_reason="wrong_column_count")
        else:
            yield columns.record(number, dict(zip(header, cells, strict=False)))


def csv_lines(source: str, scanner: Scanner) -> Iterator[str]:
    # A quoted field may span lines, so nothing after a lost line can be trusted.
    for number, line in enumerate(_lines(scanner), 1):
        if isinstance(line, Record):
            raise InputError(
                f"{source}, line {number}: {line.skip_reason}. Mend the file, or convert it to "
                "JSONL, where a bad line costs only itself."
            )
        try:
            yield from (part.decode() for part in line.splitlines(keepends=True))
        except UnicodeDecodeError:
            raise InputError(f"{source}, line {number}: not UTF-8. Save it as CSV UTF-8.") from None


def parquet_records(source: str, file: IO[bytes], columns: Columns) -> Iterator[Record]:
    try:
        parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        names = tuple(_flat(parquet.schema_arrow.empty_table()).column_names)
        columns.require(names)
        wanted = list(dict.fromkeys(columns.match(names).values()))
        positions = count(1)
        for batch in parquet.iter_batches(256, columns=wanted, use_threads=False):
            for row in _flat(pa.Table.from_batches([batch])).to_pylist():
                yield columns.record(next(positions), row)
    except (pa.ArrowException, UnicodeDecodeError) as error:
        raise InputError(
            f"{source} is damaged Parquet ({error}). Fetch or write it again."
        ) from None


def _flat(table: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table
