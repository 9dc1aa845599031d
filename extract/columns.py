"""From a table's row to a record, under the column names of FineWeb, HPLT, datatrove or the user."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from extract import InputError, limits
from extract.dates import AmbiguousDateError, read_date
from extract.records import ReadOptions, Record

KNOWN_NAMES = {
    "text": ["text"],
    "id": ["id"],
    "url": ["url", "u"],
    "date": ["date", "ts", "timestamp"],
    "dump": ["dump", "crawl_id", "collection"],
    "language": ["language", "lang", "document_lang"],
    "script": ["language_script"],
    "file_path": ["file_path", "f"],
}


def plain_name(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def flattened(row: Mapping[str, Any]) -> dict[str, Any]:
    """Name nested fields `parent.child`."""
    flat = dict(row)
    for key, value in row.items():
        if isinstance(value, dict):
            flat.update({f"{key}.{inner}": item for inner, item in flattened(value).items()})
    return flat


class Columns:
    def __init__(self, source: str, options: ReadOptions) -> None:
        self._source = source
        self._options = options
        self.match = lru_cache(64)(self._match)

    def _match(self, names: tuple[str, ...]) -> dict[str, str]:
        """Return the table's name for each of our fields that it has."""
        by_plain = {plain_name(name): name for name in names} | {name: name for name in names}
        found = {}
        for field, known in KNOWN_NAMES.items():
            chosen = self._options.columns.get(field)
            wanted = [chosen, plain_name(chosen)] if chosen else []
            if not (chosen and field in self._options.required):
                wanted += known
            wanted += [f"metadata.{name}" for name in wanted]
            if name := next((by_plain[name] for name in wanted if name in by_plain), None):
                found[field] = name
        return found

    def require(self, names: Iterable[str]) -> None:
        names = tuple(names)
        found = self.match(names)
        for field in ("text", *sorted(self._options.required)):
            if field not in found:
                listed = ", ".join(name[:40] for name in names[:20])
                raise InputError(
                    f"{self._source} has no column '{self._options.columns.get(field, field)}' "
                    f"(it has: {listed}). Name the right one with --{field}-column."
                )

    def record(self, position: int, row: Mapping[str, Any]) -> Record:
        values = {field: row[name] for field, name in self.match(tuple(row)).items()}
        language, script = _label(values.get("language")), _label(values.get("script"))
        is_bare = language and script and not re.search("[_-]", language)
        record = Record(
            position,
            id=_label(values.get("id")),
            url=_label(values.get("url")),
            dump=_label(values.get("dump")),
            file_path=_label(values.get("file_path")),
            language=f"{language}_{script}" if is_bare else language,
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
        elif len(payload) > limits.RECORD_BYTES:
            record.skip_reason = "record_too_large"
        else:
            record.payload = payload
        return record


def _label(value: object) -> str | None:
    if isinstance(value, list):  # HPLT lists the likeliest language first
        value = value[0] if value else None
    if value is None or value != value:
        return None
    return str(value).encode(errors="replace").decode().strip() or None
