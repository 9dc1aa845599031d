"""Values and tables as lines that are safe to show on a terminal."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import is_dataclass
from datetime import date
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from rich.cells import cell_len, set_cell_size

from fineduck.base.messages import shown

Row = Sequence[Any]
Lines = Iterator[str]

WIDTH = 100
SHOWN_ROWS = 12
SIGNS: dict[str | None, str] = {"above": ">", "below": "<"}
# A table's columns are as wide as these first rows need.
MEASURED_ROWS = 1000
WIDEST_CELL = 100
_BREAKS = re.compile(r"[\t\n\r\u2028\u2029]")


class Figure(str):
    """A number that is already written out, which a table aligns to the right."""


def plain(value: Any) -> Any:
    """Return the value in JSON's types."""
    if is_dataclass(value):
        return plain(vars(value))
    if isinstance(value, dict):
        return {str(key): plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [plain(inner) for inner in value]
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, date):
        return value.isoformat()
    return value if isinstance(value, str | int | None) else str(value)


def as_text(value: Any) -> str:
    value = plain(value)
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def one_line(text: str, width: int = WIDEST_CELL) -> str:
    """Return web text as it is safe to show on a terminal."""
    text = shown(_BREAKS.sub(lambda found: "⏎" if found[0] == "\n" else " ", text[: 4 * width]))
    return text if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"


def figure(value: float, digits: int = 6) -> str:
    """Round to so many significant digits, but keep every digit before the point."""
    return f"{value:.0f}" if 10 ** (digits - 1) <= abs(value) < 1e16 else f"{value:.{digits}g}"


def number(value: float | None, missing: str = "", digits: int = 6) -> Figure:
    return Figure(missing if value is None else figure(value, digits))


def share(value: float | None, decimals: int = 1) -> Figure:
    return Figure("" if value is None else f"{value:.{decimals}%}")


def _shown(value: Any) -> str:
    return figure(value) if isinstance(value, float) else one_line(as_text(value))


def table(columns: Sequence[str], rows: Iterable[Row]) -> Lines:
    rest = iter(rows)
    opening = list(islice(rest, MEASURED_ROWS))
    widths = [
        max(cell_len(_shown(row[at])) for row in [columns, *opening]) for at in range(len(columns))
    ]
    is_number = [
        any(type(row[at]) in (int, float, Decimal, Figure) for row in opening)
        for at in range(len(columns))
    ]
    for row in chain([columns, ["-" * width for width in widths]], opening, rest):
        cells = []
        for value, width, right in zip(row, widths, is_number, strict=True):
            text = _shown(value)
            padding = " " * (width - cell_len(text))
            cells.append(padding + text if right else text + padding)
        yield "  ".join(cells).rstrip()
