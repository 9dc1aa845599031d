"""Rows of JSON: one on each line, in an array, or in any of the shapes that pandas writes."""

import codecs
import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, repeat
from typing import Any

from fineduck.extract import InputError, UnreadableError, limits
from fineduck.extract.io.opened_file import OpenedFile
from fineduck.extract.io.scanner import CHUNK, Damage, Scanner
from fineduck.extract.records import Record
from fineduck.extract.tables.columns import Columns, Row, flattened
from fineduck.extract.tables.lines import NOT_UTF8, byte_lines

SAMPLE_BYTES = 1 << 20
_DECODER = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"[\s,\ufeff\x1a\x1e]*")
_LINES_NAME = re.compile(r"\.(?:jsonl|ndjson)\b", re.IGNORECASE)
# An error this near the end of the buffer may be a token that is cut, at most a pair of \u escapes.
_TOKEN = 12

Rows = Iterator[tuple[int, Row | Record]]
# Says whether a row with these column names has a text.
HasText = Callable[[Iterable[str]], bool]


def json_records(opened: OpenedFile) -> Iterator[Record]:
    columns = Columns(opened.name, opened.context)
    text = opened.options.columns.get("text", "text")
    rows = json_rows(opened, lambda names: "text" in columns.match(tuple(names)), text)
    return columns.records(rows)


def page_list_records(opened: OpenedFile) -> Iterator[Record]:
    """Read a WACZ file's list of pages, whose texts are a crawler's copies of those pages."""
    opened.decode()
    for record in json_records(opened):
        record.made_from = record.url
        yield record


def json_rows(opened: OpenedFile, has_text: HasText, text: str = "text") -> Rows:
    """Yield each row with its line or number. A bare string is a row with the column `text`."""
    if _is_lines(opened):
        rows = _line_rows(opened.scanner)
        opening = list(islice(rows, 2))
        if len(opening) != 1 or isinstance(only := opening[0][1], Record):
            yield from chain(opening, rows)
            return
        if (table := _table(only, has_text)) is None:
            yield from opening
            return
        values: Iterable[Any] = table
    else:
        values = _Values(opened).elements(has_text)
    for number, value in enumerate(values, 1):
        if isinstance(value, Damage):
            yield number, Record(number, skip_reason=value.reason)
        elif isinstance(value, dict | str):
            yield number, value if isinstance(value, dict) else {text: value}
        else:
            yield number, Record(number, skip_reason="invalid_json")


def _is_lines(opened: OpenedFile) -> bool:
    """Whether to parse each line alone, which is preferred, as a bad line then loses one row."""
    sample = opened.scanner.peek(SAMPLE_BYTES).lstrip()
    if not sample.startswith((b"{", b"[", b"\x1e")):
        return True
    lines = list(filter(bytes.strip, sample.split(b"\n", 100)[:100]))
    if len(sample) > SAMPLE_BYTES - CHUNK and len(lines) == 1:
        return sample.startswith(b"{") and bool(_LINES_NAME.search(opened.member))
    are_rows = [isinstance(_parsed(line.decode(errors="replace")), dict) for line in lines]
    return are_rows[0] or 2 * sum(are_rows) >= len(are_rows)


def _parsed(line: str) -> Any:
    try:
        return _DECODER.decode(line.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None


def _line_rows(scanner: Scanner) -> Rows:
    for number, line in enumerate(byte_lines(scanner), 1):
        if isinstance(line, Record):
            yield number, line
        elif line.strip(b" \t\r\n\x1a"):
            try:
                row, reason = _parsed(line.decode()), "invalid_json"
            except UnicodeDecodeError:
                row, reason = None, "invalid_utf8"
            yield number, row if isinstance(row, dict) else Record(number, skip_reason=reason)


class _Values:
    """JSON values one after another, each parsed as soon as all of it has been read."""

    def __init__(self, opened: OpenedFile) -> None:
        self._name, self._scanner = opened.name, opened.scanner
        self._decoder = codecs.getincrementaldecoder("utf-8")()
        self._text, self._at, self._line = "", 0, 1

    def elements(self, has_text: HasText) -> Iterator[Any]:
        """Yield the elements of arrays, the rows of tables, and other objects as they are."""
        is_in_array = False
        while mark := self._next_mark():
            if mark == ("]" if is_in_array else "["):
                is_in_array, self._at = not is_in_array, self._at + 1
                continue
            try:
                value = self._value()
            except EOFError:
                break
            is_table = not is_in_array and isinstance(value, dict)
            table = _table(value, has_text) if is_table else None
            yield from [value] if table is None else table
        if (damage := self._scanner.take_damage()) or mark or is_in_array:
            yield damage or Damage("truncated")

    def _next_mark(self) -> str:
        while True:
            self._at += len((_BETWEEN.match(self._text, self._at) or [""])[0])
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _read_more(self) -> bool:
        self._line += self._text.count("\n", 0, self._at)
        self._text, self._at = self._text[self._at :], 0
        held = len(self._text)
        data = self._scanner.read(max(CHUNK, min(held, limits.JSON_BYTES - held)))
        try:
            self._text += self._decoder.decode(data)
        except UnicodeDecodeError as error:
            line = self._line + self._text.count("\n") + data.count(b"\n", 0, error.start)
            raise InputError(f"{self._name}, line {line}: {NOT_UTF8}") from None
        if data and (held >= limits.JSON_BYTES or self._has_too_many_values()):
            raise UnreadableError(
                f"{self._name}, line {self._line}: one JSON value is too large to read whole. "
                "Write a row on each line, as pandas does with orient='records', lines=True.",
                "record_too_large",
            )
        return bool(data)

    def _has_too_many_values(self) -> bool:
        """Bytes alone do not bound memory: parsed, an empty list takes thirty times its size."""
        marks = (self._text.count(mark) for mark in ",[{")
        return len(self._text) > limits.JSON_VALUES and sum(marks) > limits.JSON_VALUES

    def _value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_at_end = error.pos > len(self._text) - _TOKEN
                is_cut = is_at_end or error.msg.startswith("Unterminated")
                offset = error.pos - self._at
                if is_cut and self._read_more():
                    continue
                rest = self._text[self._at + offset :].rstrip()
                if is_cut and not rest.endswith(("]", "}")):
                    raise EOFError from None
                raise self._invalid(error.msg.removesuffix(" at"), self._at + offset) from None
            except (ValueError, RecursionError):
                raise self._invalid("Too deep, or too long a number", self._at) from None
            length = end - self._at
            # A number may go on in the next chunk.
            if end < len(self._text) or not self._read_more():
                self._at += length
                return value

    def _invalid(self, problem: str, at: int) -> UnreadableError:
        line = self._line + self._text.count("\n", 0, at)
        return UnreadableError(
            f"{self._name}, line {line}: not valid JSON ({problem}). Mend it there.", "invalid_json"
        )


def _table(value: Row, has_text: HasText) -> Iterable[Any] | None:
    """Return the rows of an object that is a whole table, and None for one that is a row."""
    inner = list(value.values())
    strings = (name for name, cell in flattened(value).items() if isinstance(cell, str))
    if not inner or has_text(strings):
        return None
    names, data = value.get("columns"), value.get("data")
    if _all(names, str | int) and _all(data, list):  # pandas' orient="split"
        index = chain(value["index"] if _all(value.get("index"), str) else (), repeat("0"))
        rows = (dict(zip(map(str, names), row, strict=False)) for row in data)  # type: ignore[arg-type,union-attr]
        return map(_indexed, index, rows)
    # orient="columns"
    if _all(inner, dict) and (has_text(value) or all(key.isdigit() for key in inner[0])):
        keys = dict.fromkeys(key for column in inner for key in column)
        if not any(_is_row(cell, has_text) for cell in inner[0].values()):
            return (
                _indexed(key, {name: cells[key] for name, cells in value.items() if key in cells})
                for key in keys
            )
    if has_text(value):  # a list for each column
        if not _all(inner, list) or len(set(map(len, inner))) != 1:
            return None
        return (dict(zip(value, row, strict=True)) for row in zip(*inner, strict=True))
    if all(key.isdigit() for key in value):  # orient="index", or a Series
        return inner
    if _all(inner, dict) and any(_is_row(row, has_text) for row in inner):
        return (_indexed(key, row) for key, row in value.items())
    return _wrapped(inner, has_text)


def _indexed(key: str, row: Row) -> Row:
    """Add pandas' unnamed index as a column, unless it only numbers the rows."""
    return row if key.isdigit() else {"index" if "id" in row else "id": key} | row


def _wrapped(values: list[Any], has_text: HasText) -> Iterable[Any] | None:
    """Return the rows in lists one or two levels down, as under `data`, or `train` and `test`."""
    deeper = [each for value in values if isinstance(value, dict) for each in value.values()]
    lists = [each for each in values + deeper if isinstance(each, list) and each]
    lists = [each for each in lists if isinstance(each[0], dict)]
    with_text = [rows for rows in lists if any(_is_row(row, has_text) for row in rows[:100])]
    # If no list has a text, the longest is read, so that the error can name its columns.
    longest: list[Any] | None = max(lists, key=len, default=None)
    return chain.from_iterable(with_text) if with_text else longest


def _is_row(value: Any, has_text: HasText) -> bool:
    return isinstance(value, dict) and has_text(flattened(value))


def _all(values: Any, kind: Any) -> bool:
    return isinstance(values, list) and all(isinstance(value, kind) for value in values)
