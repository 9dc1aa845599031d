"""Seeds as rows: the workspace's own copy of a file if it has one, else the packaged one."""

import csv
import io
import math
from functools import cache
from pathlib import Path
from typing import Any

from fineduck import project
from fineduck.errors import FineduckError, suggestion

Row = dict[str, Any]

# Ingest reads the shipped result of these, so a copy in the workspace would be half obeyed.
_FIXED = {
    "language_aliases",
    "language_codes",
    "language_tree",
    "native_tokenizers",
    "script_tokenizers",
}


def _number(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(text)
    return value


_PARSERS: dict[str, Any] = {
    "varchar": str,
    "double": _number,
    "bigint": int,
    "boolean": lambda text: bool(["false", "true"].index(text.lower())),
}


class Seeds:
    def __init__(self, folder: Path | None = None) -> None:
        own = sorted(folder.glob("[!.~]*.[cC][sS][vV]")) if folder else []
        self._own = {path.stem.lower(): path for path in own}
        editable = set(project.described("seeds")) - _FIXED
        for name, path in self._own.items():
            if name in _FIXED:
                raise FineduckError(
                    f"{path} cannot be overridden. Remove it; to change a tokenizer, set "
                    "`tokenizer` under [languages.LABEL] in fineduck.toml."
                )
            if name not in editable:
                raise FineduckError(f"{path} overrides no seed. {suggestion(name, editable)}")
        self.rows = cache(self._rows)

    def path(self, name: str) -> Path:
        return self._own.get(name) or project.FOLDER / "seeds" / f"{name}.csv"

    def is_own(self, name: str) -> bool:
        return name in self._own

    def _rows(self, name: str) -> list[Row]:
        path, types = self.path(name), project.column_types(project.described("seeds")[name])
        try:
            text = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise FineduckError(f"{path} is not UTF-8. Save it as CSV UTF-8.") from None
        reader = csv.reader(
            io.StringIO(text), delimiter=max(",;\t", key=text.lstrip().partition("\n")[0].count)
        )
        lines = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        lines = [(number, cells) for number, cells in lines if any(cells)]
        header = [cell.lower() for cell in lines[0][1]] if lines else []
        if missing := [column for column in types if column not in header]:
            raise FineduckError(
                f"{path} has no column '{missing[0]}'. Start it with the line {','.join(types)}"
            )
        return [_row(f"{path}, line {number}", header, cells, types) for number, cells in lines[1:]]


def _row(place: str, header: list[str], cells: list[str], types: dict[str, str]) -> Row:
    if any(cells[len(header) :]):
        raise FineduckError(f"{place} has too many cells. Quote any that holds a comma.")
    values = dict(zip(header, cells, strict=False))
    row = {}
    for column, kind in types.items():
        try:
            row[column] = _PARSERS[kind](values[column]) if values.get(column) else None
        except ValueError:
            expected = "true or false" if kind == "boolean" else "a number such as 0.25"
            raise FineduckError(
                f"{place}: {column} is '{values[column]}', not {expected}."
            ) from None
    return row


@cache
def packaged(name: str) -> list[dict[str, str]]:
    with (project.FOLDER / "seeds" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
