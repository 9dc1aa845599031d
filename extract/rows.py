"""Small tables with columns of any name, such as seeds, labels and benchmarks, read whole."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from extract import InputError, delimited, files, streams, tables
from extract.columns import flattened, plain_name
from extract.records import Record

Row = dict[str, Any]

SUFFIX = re.compile(
    r"\.(jsonl|ndjson|json|csv|tsv|parquet|txt)(?:\.(?:gz|zstd?|bz2|xz))?$", re.IGNORECASE
)


def read_rows(location: str, needed: Mapping[str, str] = {}) -> list[tuple[int, Row]]:
    """Return each row with its line or row number. Column names are in lower case, with `_`.

    `needed` has the columns that must be there, each with the remedy for its absence.
    A line of a text file is a row with the one column `text`.
    """
    with files.explained(location), files.open_file(location, files.describe(location)[0]) as file:
        if file.peek(4).startswith(b"PAR1"):
            return _named(location, _parquet_rows(location, file), needed)
        scanner = streams.Scanner(streams.chunks(file))
        start = tables.opening_bytes(location, scanner)
        suffix = named[1].lower() if (named := SUFFIX.search(location)) else None
        if suffix in {"csv", "tsv"}:
            return list(_csv_rows(location, tables.csv_lines(location, scanner), needed))
        return _named(location, _text_rows(location, scanner, start, suffix), needed)


def _named(
    location: str, rows: Iterator[tuple[int, Row]], needed: Mapping[str, str]
) -> list[tuple[int, Row]]:
    found = [
        (number, {plain_name(name): value for name, value in flattened(row).items()})
        for number, row in rows
    ]
    if found:
        _require(location, dict.fromkeys(name for _, row in found for name in row), needed)
    return found


def _require(location: str, names: Collection[str], needed: Mapping[str, str]) -> None:
    for name, remedy in needed.items():
        if plain_name(name) not in names:
            listed = ", ".join(name[:40] for name in list(names)[:12])
            raise InputError(f"{location} has no column '{name}' (it has: {listed}). {remedy}")


def _parquet_rows(location: str, file: Any) -> Iterator[tuple[int, Row]]:
    try:
        return enumerate(pq.ParquetFile(file).read().to_pylist(), 1)
    except pa.ArrowException as error:
        raise InputError(
            f"{location} is damaged Parquet ({error}). Fetch or write it again."
        ) from None


def _text_rows(
    location: str, scanner: streams.Scanner, start: bytes, suffix: str | None
) -> Iterator[tuple[int, Row]]:
    if suffix == "txt":
        lines = enumerate(tables.csv_lines(location, scanner), 1)
        return ((number, {"text": line.strip()}) for number, line in lines if line.strip())
    if start.startswith(b"["):
        return _array_rows(location, "".join(tables.csv_lines(location, scanner)))
    if start.startswith(b"{") or not start:
        return _line_rows(location, scanner)
    raise InputError(f"{location} is not JSONL or Parquet, nor named .csv, .tsv or .txt.")


def _line_rows(location: str, scanner: streams.Scanner) -> Iterator[tuple[int, Row]]:
    for number, row in tables.json_rows(scanner):
        if isinstance(row, Record):
            raise InputError(
                f"{location}, line {number}: {row.skip_reason}. Write one JSON object per line, in UTF-8."
            )
        yield number, row


def _array_rows(location: str, text: str) -> Iterator[tuple[int, Row]]:
    try:
        rows = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{location} is not valid JSON ({error}). Mend it.") from None
    if not all(isinstance(row, dict) for row in rows):
        raise InputError(f"{location} is an array of other things than objects. Give objects.")
    return enumerate(rows, 1)


def _csv_rows(
    location: str, lines: Iterator[str], needed: Mapping[str, str]
) -> Iterator[tuple[int, Row]]:
    wanted = set(map(plain_name, needed))

    def known(cells: list[str]) -> int:
        return len(wanted.intersection(map(plain_name, cells)))

    rows = delimited.rows(location, lines, known if needed else None)
    header = list(map(plain_name, next(rows, (0, []))[1]))
    while header and not header[-1]:
        header.pop()
    _require(location, header, needed)
    for number, cells in rows:
        if any(map(str.strip, cells[len(header) :])):
            raise InputError(
                f"{location}, line {number}: there are more fields than the header names. "
                "Start the file with its header, and quote a field that holds the delimiter."
            )
        yield number, dict(zip(header, cells, strict=False))
