"""Maps a table's columns to a record's fields, by the names that known sets or the user give."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain, islice, starmap
from typing import Any

from fineduck.extract import InputError, UnreadableError, limits
from fineduck.extract.io.opened_file import ReadContext
from fineduck.extract.records import Record
from fineduck.extract.tables.dates import AmbiguousDateError, read_date
from fineduck.extract.tables.other_columns import OtherColumns
from fineduck.extract.tables.other_columns import plain_name as plain_name

Row = dict[str, Any]

KNOWN_NAMES = {
    "text": ["text", "raw_content"],
    "id": ["id", "doc_id", "warc_record_id"],
    "url": ["url", "u", "warc_target_uri"],
    "date": ["date", "ts", "timestamp", "warc_date", "date_download"],
    "dump": ["dump", "crawl_id", "collection"],
    "language": ["language", "lang", "document_lang", "identification.label"],
    "script": ["language_script"],
    "file_path": ["file_path", "f"],
    "licence": ["license", "licence"],
    "robots": ["robotstxt"],
    # CCNet's path of the WET file, which names the dump.
    "segment": ["cc_segment"],
}
# Fields whose columns are also stored with the table's other columns.
_ALSO_STORED = {"licence", "robots", "segment"}
# Columns that hold nested fields: as a struct, a map, or JSON in a string.
HOLDERS = ["metadata", "meta", "warc_headers", "meta.warc_headers", "metadata.warc_headers"]
OPENING_ROWS = 100
DEEPEST = 8

_LONGEST_WRITTEN_OUT = 1 << 20
_DUMP = re.compile(r"CC-MAIN-\d{4}-\d\d(?=/)")
_URL_NAME = re.compile(r"(?:^|[._])(?:urls?|uri|link|permalink|href)$")
_URL = re.compile(r"https?://\S+|\{.{0,2000}?https?://.*", re.DOTALL)


def flattened(row: Mapping[Any, Any], holders: Iterable[str] = HOLDERS, parent: str = "") -> Row:
    """Name nested fields `parent.child`."""
    flat = {}
    for key, value in row.items():
        flat[name := f"{parent}{key}"] = value
        if plain_name(name) in holders:
            value = _fields_in(value)
        if isinstance(value, dict) and parent.count(".") < DEEPEST:
            flat.update(flattened(value, holders, f"{name}."))
    return flat


def _fields_in(value: Any) -> Any:
    """Return a map, or a string of JSON or Python, as a dict; and any other value as it is."""
    with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        if isinstance(value, list):  # a map, as Arrow gives it or as it is exported
            return dict(tuple(each.values()) if isinstance(each, dict) else each for each in value)
        text = value.decode() if isinstance(value, bytes) else value
        if isinstance(text, str) and text.lstrip().startswith("{"):
            with suppress(ValueError):
                return json.loads(text, strict=False)
            # pandas writes a dict into a CSV file as Python prints it.
            with warnings.catch_warnings(action="ignore"):
                return ast.literal_eval(text[:_LONGEST_WRITTEN_OUT].strip())
    return value


@lru_cache(256)
def _match(
    user_names: frozenset[tuple[str, str]], required: frozenset[str], names: tuple[str, ...]
) -> dict[str, str]:
    """Return the table's name for each of a record's fields that it has."""
    by_plain = {plain_name(name): name for name in names} | {name: name for name in names}
    found = {}
    for field, known in KNOWN_NAMES.items():
        chosen = dict(user_names).get(field)
        wanted = [chosen, plain_name(chosen)] if chosen else []
        if not (chosen and field in required):
            wanted += known
            # `content` is the text in OSCAR, known by `warc_headers`. Elsewhere it is ambiguous.
            if field == "text" and "warc_headers" in by_plain:
                wanted.append("content")
        wanted += [f"{holder}.{name}" for holder in HOLDERS for name in wanted]
        if name := next((by_plain[name] for name in wanted if name in by_plain), None):
            found[field] = name
    return found


class Columns:
    def __init__(self, source: str, context: ReadContext) -> None:
        self._source, self._context, self._options = source, context, context.options
        self.match = partial(
            _match, frozenset(self._options.columns.items()), self._options.required
        )
        self.others = OtherColumns(source, context)
        chosen = map(plain_name, self._options.columns.values())
        self.holders = {*HOLDERS, *(name.partition(".")[0] for name in chosen if "." in name)}

    def known(self, names: list[str]) -> int:
        """Count the record's fields that a header names; 0 if the text is not among them."""
        found = self.match(tuple(names))
        return len(found.keys() - _ALSO_STORED) if "text" in found else 0

    def consumed(self, names: Iterable[str]) -> set[str]:
        """Return the columns not to store with the others. Of nested ones, only a text goes."""
        return {
            name
            for field, name in self.match(tuple(names)).items()
            if field == "text" or not (field in _ALSO_STORED or "." in name)
        }

    def records(
        self,
        rows: Iterable[tuple[int, Row | Record]],
        names: Iterable[str] = (),
        are_cells: bool = False,
    ) -> Iterator[Record]:
        """Convert rows of JSON or CSV. CSV values `are_cells`: strings whose types are inferred."""

        def split(number: int, row: Row | Record) -> tuple[int, Row | Record, str | None]:
            if isinstance(row, Record):
                return number, row, None
            flat = flattened(row, self.holders)
            others = _without(row, self.consumed(flat))
            return number, flat, self.others.of_values(others, are_cells) if others else None

        return self.flat_records(starmap(split, rows), names)

    def flat_records(
        self, flat: Iterator[tuple[int, Row | Record, str | None]], names: Iterable[str]
    ) -> Iterator[Record]:
        """Convert rows that come as their number, their flat fields and their other columns' JSON.

        The required columns must be among `names` or in the first rows. A Record is a skipped row.
        """
        opening, seen = [], dict.fromkeys(names)
        for number, row, others in islice(flat, OPENING_ROWS):
            opening.append((number, row, others))
            seen.update({} if isinstance(row, Record) else row)
            if len(opening) >= 10 and "text" in self.match(tuple(seen)):
                break
        if seen:
            self._require(seen)
        elif any(getattr(row, "skip_reason", None) == "invalid_json" for _, row, _ in opening):
            raise UnreadableError(
                f"{self._source} is not JSON with named fields: its opening holds no object. "
                "Write one object per line.",
                "invalid_json",
            )
        for number, row, others in chain(opening, flat):
            yield row if isinstance(row, Record) else self._record(number, row, others)

    def _require(self, row: Row) -> None:
        found = self.match(tuple(row))
        for field in ("text", *sorted(self._options.required)):
            if field not in found:
                listed = ", ".join(name[:40] for name in islice(row, 20))
                raise UnreadableError(
                    f"{self._source} has no column '{self._options.columns.get(field, field)}' "
                    f"(it has: {listed}). Name the right one with --{field}-column.",
                    "no_text",
                )
        self._warn_of_inner_rows(row, found["text"])
        self._warn_of_unused_urls(row, found)

    def _warn_of_inner_rows(self, row: Row, column: str) -> None:
        own = text if isinstance(text := row[column], str) else ""
        lists = {name: value for name, value in row.items() if isinstance(value, list)}
        for name, value in lists.items():
            inner = (each.get(column) for each in value if isinstance(each, dict))
            if sum(len(each) for each in inner if isinstance(each, str)) > 2 * len(own):
                self._context.warn(
                    "inner rows",
                    f"{self._source} has more text in the list '{name[:80]}' than in '{column}', and "
                    "the list is not read. If it holds the documents, save it as a file of its own.",
                )

    def _warn_of_unused_urls(self, row: Row, found: dict[str, str]) -> None:
        unused = (
            name
            for name, value in reversed(row.items())
            if (name == found.get("id") or name not in found.values())
            and (
                _URL_NAME.search(plain_name(name))
                or (isinstance(value, str) and _URL.fullmatch(value))
            )
        )
        if "url" not in found and (likely := next(unused, None)):
            self._context.warn(
                "url",
                f"{self._source} has no column 'url', so no blocklist applies to it. "
                f"If '{likely[:80]}' holds the addresses, name it with --url-column.",
            )

    def _record(self, position: int, row: Row, others: str | None) -> Record:
        values = {field: row[name] for field, name in self.match(tuple(row)).items()}
        language, script = _label(values.get("language")), _label(values.get("script"))
        is_bare = language and script and not re.search("[_-]", language)
        record = Record(
            position,
            id=_label(values.get("id")),
            url=_label(values.get("url")),
            dump=_label(values.get("dump")) or _dump_in(values.get("segment")),
            file_path=_label(values.get("file_path")),
            language=f"{language}_{script}" if is_bare else language,
            licence=_label(values.get("licence")),
            robots=_label(values.get("robots")),
            others=others,
            other_types=self.others.types,
        )
        try:
            record.date = read_date(values.get("date"), self._options.date_order)
        except AmbiguousDateError as error:
            raise InputError(
                f"{self._source}, line {position}: the date {error} could be day first or month "
                "first. Say which with --date-order dmy or --date-order mdy."
            ) from None
        except ValueError:
            record.unread_date = _label(values["date"])

        text = values.get("text")
        payload = text.encode(errors="replace") if isinstance(text, str) else text
        if not isinstance(payload, bytes):
            record.skip_reason = "no_text"
            if isinstance(text, list | dict):
                self._context.warn(
                    "nested text",
                    f"{self._source}, line {position}: the text is a list or an object, and is "
                    "skipped (no_text). Name a string with --text-column.",
                )
        elif len(payload) > limits.RECORD_BYTES:
            record.skip_reason = "record_too_large"
        else:
            record.payload = payload
        return record


def _without(row: Mapping[Any, Any], names: set[str], parent: str = "") -> Row:
    return {
        str(key): _without(value, names, f"{parent}{key}.")
        if isinstance(value, dict) and any(name.startswith(f"{parent}{key}.") for name in names)
        else value
        for key, value in row.items()
        if f"{parent}{key}" not in names
    }


def _dump_in(segment: object) -> str | None:
    found = _DUMP.search(segment) if isinstance(segment, str) else None
    return found[0] if found else None


def _label(value: object) -> str | None:
    if isinstance(value, list):  # HPLT lists the likeliest language first
        value = value[0] if value else None
    if isinstance(value, bytes):
        value = value.decode() if value.isascii() else value.hex()
    if value is None or value != value:
        return None
    return str(value).encode(errors="replace").decode().strip() or None
