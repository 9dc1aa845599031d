"""Seeds as rows: the workspace's own copy of a file if it has one, else the packaged one."""

import csv
import math
from functools import cache
from pathlib import Path
from typing import Any

from fineduck.base.errors import FineduckError, suggestion
from fineduck.dbt import project, runner

Row = dict[str, Any]
ADULT_RULE = "adult_content"

# Ingest uses the packaged language seeds and what was derived from them, so a workspace's copy
# would apply only in part. A language's recipe has a setting.
_FIXED = {
    "language_aliases",
    "language_codes",
    "language_tree",
    "native_tokenizers",
    "recipe_substitutes",
    "script_tokenizers",
}


_MEASURED = "junk_reach"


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


def editable() -> list[str]:
    """Return the seeds that a workspace can override."""
    return sorted(project.nodes("seed").keys() - _FIXED - {_MEASURED})


class Seeds:
    def __init__(self, folder: Path | None = None) -> None:
        own = sorted(folder.glob("[!.~]*.[cC][sS][vV]")) if folder else []
        self._own = {path.stem.lower(): path for path in own}
        for name, path in self._own.items():
            if name == _MEASURED:
                raise FineduckError(
                    f"{path} holds measurements. Remove it, and set a junk rule under [thresholds]."
                )
            if name in _FIXED:
                raise FineduckError(
                    f"{path} cannot be overridden. Remove it; to change a tokenizer or a recipe, "
                    "set `tokenizer` or `recipe` under [languages.LABEL] in fineduck.toml."
                )
            if name not in editable():
                raise FineduckError(f"{path} overrides no seed. {suggestion(name, editable())}")
        self.rows = cache(self._rows)

    def path(self, name: str) -> Path:
        return self._own.get(name) or _packaged_path(name)

    def is_own(self, name: str) -> bool:
        return name in self._own

    def _rows(self, name: str) -> list[Row]:
        if name not in self._own:
            return _packaged_rows(name)
        rows = _typed_rows(name, self._own[name])
        # A copy that predates this rule must not let pornography through. [thresholds] turns it off.
        if name == "rules" and all(row["rule"] != ADULT_RULE for row in rows):
            rows += [row for row in _packaged_rows(name) if row["rule"] == ADULT_RULE]
        return rows


@cache
def _packaged_rows(name: str) -> list[Row]:
    types = project.nodes("seed")[name].types
    return [_row(name, cells, types) for cells in packaged(name)]


def _typed_rows(name: str, path: Path) -> list[Row]:
    # This loads Arrow and NumPy, and most workspaces have no seed of their own.
    from fineduck.extract.tables.rows import read_rows

    types = project.nodes("seed")[name].types
    needed = dict.fromkeys(types, f"Start it with the line {','.join(types)}")
    rows = read_rows(str(path), needed)
    return [_row(f"{path}, line {number}", cells, types) for number, cells in rows]


def _row(place: str, cells: Row, types: dict[str, str]) -> Row:
    values = {column: cell.strip() for column, cell in cells.items()}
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


def _packaged_path(name: str) -> Path:
    return runner.FOLDER / "seeds" / f"{name}.csv"


@cache
def packaged(name: str) -> list[dict[str, str]]:
    """Return a packaged seed's cells as text. Unlike a user's file, it needs no dialect detection."""
    with _packaged_path(name).open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    return [dict(zip(header, cells, strict=True)) for cells in rows]
