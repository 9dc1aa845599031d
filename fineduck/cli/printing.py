"""Rows on stdout as a table, CSV or JSON, a batch at a time."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from fineduck.base.messages import shown
from fineduck.base.text_tables import MEASURED_ROWS, Row, as_text, one_line, plain, table

if TYPE_CHECKING:
    import pyarrow as pa

# The columns that `explain` gives.
PLAN = ["explain_key", "explain_value"]
# JSON escapes the other control characters itself.
_LEFT_BY_JSON = re.compile(r"[\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"[=+\-@\t\r]")


def print_batches(batches: "pa.RecordBatchReader", output_format: str) -> None:
    if output_format == "table" and batches.schema.names == PLAN:
        # A query plan is a drawing, which one line of a table would cut off.
        for plan in batches.read_all()["explain_value"].to_pylist():
            print("\n".join(one_line(line, 1000) for line in plan.split("\n")))
        return
    rows = (row for batch in batches for row in zip(*map(_values, batch.columns), strict=True))
    print_rows(batches.schema.names, rows, output_format)


def _values(column: "pa.Array") -> list[Any]:
    try:
        return list(column.to_pylist())
    except (OverflowError, ValueError):
        # Python has no infinite date, and none after the year 9999.
        import duckdb
        import pyarrow as pa

        texts = duckdb.connect().from_arrow(pa.table({"value": column})).select("value::varchar")
        return [text for (text,) in texts.fetchall()]


def print_rows(columns: Sequence[str], rows: Iterable[Row], output_format: str = "table") -> None:
    rows = iter(rows)
    # A query that fails at once should print nothing but its error.
    opening = list(islice(rows, MEASURED_ROWS))
    if output_format == "json":
        _print_json(columns, chain(opening, rows))
    elif output_format == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        # A file gets the text as it is.
        safe = shown if sys.stdout.isatty() else str
        writer.writerows(
            [safe(_csv_cell(value)) for value in row] for row in chain([columns], opening, rows)
        )
    else:
        print_lines(table(columns, chain(opening, rows)))


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(line)


def print_answer(answer: object, output_format: str) -> None:
    (print_object if output_format == "json" else print)(answer)


def print_object(value: object) -> None:
    print(_json(plain(value), indent=2))


def _json(value: object, indent: int | None = None) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return _LEFT_BY_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _print_json(columns: Sequence[str], rows: Iterable[Row]) -> None:
    # A join may give two columns one name, and a repeated key would hide the first.
    keys = [
        f"{name}_{count}" if (count := columns[:at].count(name)) else name
        for at, name in enumerate(columns)
    ]
    sys.stdout.write("[")
    for at, row in enumerate(rows):
        sys.stdout.write(",\n" * bool(at) + _json(dict(zip(keys, plain(row), strict=True))))
    sys.stdout.write("]\n")


def _csv_cell(value: Any) -> str:
    """A spreadsheet would run a text that starts like a formula, so that gets an apostrophe."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else as_text(value)
