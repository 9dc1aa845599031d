"""Small tables with columns of any name, such as benchmarks and scores, read whole or not at all."""

import csv
import json
import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from extract import InputError, files, limits, streams, tables
from extract.columns import flattened, plain_name
from extract.records import Record

Row = dict[str, Any]

SUFFIX = re.compile(
    r"\.(jsonl|ndjson|json|csv|tsv|parquet|txt)(?:\.(?:gz|zstd?|bz2|xz))?$", re.IGNORECASE
)


def read_rows(location: str) -> list[tuple[int, Row]]:
    """Return each row with its line or row number. Column names are in lower case, with `_`.

    A line of a text file is a row with the one column `text`.
    """
    with files.explained(location), files.open_file(location, files.describe(location)[0]) as file:
        if file.peek(4).startswith(b"PAR1"):
            rows = _parquet_rows(location, file)
        else:
            rows = _text_rows(location, streams.Scanner(streams.chunks(file)))
        return [
            (number, {plain_name(name): value for name, value in flattened(row).items()})
            for number, row in rows
        ]


def _parquet_rows(location: str, file: Any) -> Iterator[tuple[int, Row]]:
    try:
        return enumerate(pq.ParquetFile(file).read().to_pylist(), 1)
    except pa.ArrowException as error:
        raise InputError(
            f"{location} is damaged Parquet ({error}). Fetch or write it again."
        ) from None


def _text_rows(location: str, scanner: streams.Scanner) -> Iterator[tuple[int, Row]]:
    start = tables.opening_bytes(location, scanner)
    suffix = named[1].lower() if (named := SUFFIX.search(location)) else None
    if suffix == "txt":
        lines = enumerate(tables.csv_lines(location, scanner), 1)
        return ((number, {"text": line.strip()}) for number, line in lines if line.strip())
    if suffix in {"csv", "tsv"}:
        return _csv_rows(location, list(tables.csv_lines(location, scanner)))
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


def _csv_rows(location: str, lines: list[str]) -> Iterator[tuple[int, Row]]:
    csv.field_size_limit(limits.RECORD_BYTES)
    delimiter = max(tables.DELIMITERS, key=next(filter(str.strip, lines), "").count)
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
    header: list[str] = []
    try:
        for cells in reader:
            while len(cells) > len(header) and not cells[-1].strip():
                cells.pop()
            if not any(map(str.strip, cells)) or cells == header:
                continue
            if not header:
                header = cells
            elif len(cells) > len(header):
                raise InputError(
                    f"{location}, line {reader.line_num}: there are more fields than the header "
                    f"names. Start the file with its header, and quote a field that holds {delimiter!r}."
                )
            else:
                yield reader.line_num, dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise InputError(
            f"{location}, line {reader.line_num}: {error}. Quote the field whole, and double the quotes in it."
        ) from None
