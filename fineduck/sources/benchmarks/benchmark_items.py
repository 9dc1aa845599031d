"""The items of benchmark files, under the field names that such files commonly have."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from fineduck.base.errors import FineduckError
from fineduck.extract.io import files
from fineduck.extract.tables.rows import SUFFIX, Row, read_rows

QUESTION = ("question", "query", "ctx", "prompt", "context", "text")
CHOICES = ("choices", "choices.text", "options", "endings")
ANSWER = ("answer", "answerkey", "answer_key", "gold", "label")


@dataclass(frozen=True)
class Item:
    """`name` is the item's id, or else its line."""

    benchmark: str
    name: str
    texts: list[str]
    language: str | None = None


def find_files(locations: Iterable[Path]) -> dict[str, Path]:
    """Return the files at or below these places, by their `shortest_names`."""
    paths: set[Path] = set()
    for location in locations:
        if not location.exists():
            raise FineduckError(f"the benchmark {location} does not exist. Check the path.")
        below = files.files_below(str(location))
        found = [location / name for name in below or [] if SUFFIX.search(name)]
        if below is not None and not found:
            raise FineduckError(f"{location} holds no JSONL, Parquet, CSV, TSV or text file.")
        paths.update(Path(os.path.abspath(path)) for path in found or [location])
    return shortest_names(paths)


def shortest_names(paths: Collection[Path]) -> dict[str, Path]:
    """Name each path by its shortest end that is unique."""
    depths = dict.fromkeys(paths, 1)
    while True:
        names = {path: "/".join(path.parts[-depth:]) for path, depth in depths.items()}
        uses = Counter(names.values())
        if len(uses) == len(paths):
            return dict(sorted((files.printable(name), path) for path, name in names.items()))
        depths = {path: depth + (uses[names[path]] > 1) for path, depth in depths.items()}


def read_items(benchmark: str, path: Path) -> list[Item]:
    items = [item_of(benchmark, number, row) for number, row in read_rows(str(path))]
    if not any(item.texts for item in items):
        raise FineduckError(f"the benchmark {path} holds no text. Give a file with an item a row.")
    return items


def item_of(benchmark: str, number: int, row: Row) -> Item:
    """An item's texts are all texts of its row, and its question followed by its answer."""
    texts = [
        text
        for name, value in row.items()
        if name not in {"id", "url", "language"} and not isinstance(value, dict)
        for text in _texts(value)
    ]
    question, answer, choices = (field(row, names) for names in (QUESTION, ANSWER, CHOICES))
    if isinstance(choices, list) and (readings := answer_readings(row, choices)):
        answer = choices[next(iter(readings.values()))]
    if isinstance(question, str) and isinstance(answer, str):
        texts += _texts(f"{question} {answer}")
    name = "" if row.get("id") is None else "".join(_texts(str(row["id"]))).strip()
    language = row.get("language")
    return Item(
        benchmark, name or f"line {number}", texts, language if isinstance(language, str) else None
    )


def field(row: Row, names: Sequence[str]) -> Any:
    values = (row.get(name) for name in names)
    return next((each for each in values if each is not None and not isinstance(each, dict)), None)


def answer_readings(row: Row, choices: Sequence[object]) -> dict[str, int]:
    """Return which choice is right if the answer is read as a `label`, as a `text`, or as a `place` or letter."""
    answer, labels = field(row, ANSWER), row.get("choices.label")
    # ARC labels some items' choices 1 to 4.
    if isinstance(labels, list) and len(labels) == len(choices) and answer in labels:
        return {"label": labels.index(answer)}
    readings = {"text": choices.index(answer)} if answer in choices else {}
    word = str(answer).strip().upper().removesuffix(".0")
    if re.fullmatch(r"[0-9]{1,9}|[A-Z]", word):
        place = int(word) if word.isdigit() else ascii_uppercase.index(word)
        if place < len(choices):
            readings["place"] = place
    return readings


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str) and value.strip():
        # JSON may hold half of a surrogate pair, which Arrow refuses.
        yield value.encode(errors="replace").decode()
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
