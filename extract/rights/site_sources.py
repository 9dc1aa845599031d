"""The site files that a user gives: in archives, a dump, tables, or saved one by one."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from urllib.parse import urlsplit

import fsspec
import pyarrow.parquet as pq
import xxhash

from fineduck.extract import InputError, listing
from fineduck.extract.archives import commoncrawl, dump_folders
from fineduck.extract.io import files
from fineduck.extract.io.opened_file import OpenedFile, ReadContext
from fineduck.extract.records import ReadOptions
from fineduck.extract.rights import site_files
from fineduck.extract.rights.site_files import ROBOTS_TXT, TDMREP_JSON, SiteFile
from fineduck.extract.sources import DataFile
from fineduck.extract.tables import columnar
from fineduck.extract.tables.columns import Row, plain_name
from fineduck.extract.tables.dates import AmbiguousDateError, read_date
from fineduck.extract.tables.rows import read_rows

# Each part is stored as one file. A dump has some 90,000 small archives, and a folder may have more.
ARCHIVES_IN_A_PART, FILES_IN_A_PART = 100, 10_000
LAYOUTS = (
    "Give WARC archives, a table with the columns host and body, or files named like "
    "example.org/robots.txt or example.org.txt."
)
_COLUMNS = {
    "host": ("url", "host", "hostname", "domain", "site"),
    "body": ("body", "robots_txt", "robotstxt", "robots.txt", "robots", "content", "text"),
    "date": ("date", "fetch_time", "fetched", "fetched_at", "timestamp"),
    "status": ("status", "status_code", "fetch_status"),
}
_HOST = re.compile(r"(?:https?://)?[^\s/?#]+/?", re.IGNORECASE)
_TDMREP = re.compile(r"tdmrep[^/]*$", re.IGNORECASE)
_WELL_KNOWN = re.compile(r"(?:^|/)\.well-known/tdmrep\.json$", re.IGNORECASE)

# Called with the reason for skipping a file or row, and with which one it is.
PassOver = Callable[[str, str], None]


class Found(NamedTuple):
    """`address` is where the file was fetched, which need not be its usual place."""

    address: str
    date: datetime | None
    file: SiteFile


@dataclass(frozen=True)
class Part:
    """Files that are read together. `stamp` changes when they do, but not when they are moved.

    An optional part was found in a folder or by a glob, and may be a table of something else.
    """

    paths: tuple[str, ...]
    stamp: str
    is_optional: bool = False

    def read(self, pass_over: PassOver) -> Iterator[Found]:
        for path in self.paths:
            try:
                yield from _reader(path)(path, pass_over)
            except InputError as error:
                if not (self.is_optional and isinstance(error, NoColumnError)):
                    raise
                pass_over("no table with the columns host and body", files.printable(path))


class NoColumnError(InputError):
    """The table does not hold site files."""


def parts(location: str) -> list[Part]:
    """Return the parts of a dump, a glob, a folder or a file."""
    if commoncrawl.is_dump(location):
        # A published dump does not change, so its archives need not be asked for their stamps.
        runs = _chunks(commoncrawl.robots_addresses(location.upper()), ARCHIVES_IN_A_PART)
        return [Part(run, _digest([urlsplit(each).path for each in run])) for run in runs]
    if files.is_http(location) and site_files.kind_at(files.printable(location)):
        raise InputError(
            f"{location} is on the site itself, and fineduck fetches nothing from sites. "
            f"Save it first. {LAYOUTS}"
        )
    is_optional: dict[str, bool] = {}
    location = location.removeprefix("file://")
    for match in files.matches(location):
        below = _files_below(match)
        if below is None:
            is_optional[match] = match != location
        else:
            is_optional |= {os.path.join(match, name): True for name in below}
    saved = [path for path in is_optional if _reader(path) is _saved]
    large = [(path,) for path in is_optional if _reader(path) is not _saved]
    return [
        Part(run, _digest(list(map(_stamp, run))), is_optional[run[0]])
        for run in [*_chunks(saved, FILES_IN_A_PART), *large]
    ]


def _chunks(paths: list[str], size: int) -> list[tuple[str, ...]]:
    return [tuple(paths[start : start + size]) for start in range(0, len(paths), size)]


def _stamp(path: str) -> tuple[object, ...]:
    name = site_files.saved_as(path) if _reader(path) is _saved else os.path.basename(path)
    return path if files.is_remote(path) else name, files.describe(path)[1]


def _digest(values: object) -> str:
    return xxhash.xxh3_128_hexdigest(ascii(values).encode())


def _files_below(location: str) -> list[str] | None:
    """Include the hidden `.well-known/tdmrep.json`. Of a copy of a dump, take only `robotstxt/`."""
    names = files.files_below(location)
    if names is None:
        return None
    with files.explained(location):
        system, path = fsspec.url_to_fs(location)
        hidden = [
            name.removeprefix(path).lstrip("/")
            for name in system.find(path)
            if _WELL_KNOWN.search(name)
        ]
    return dump_folders.robots_archives(names) or sorted([*names, *hidden])


def _reader(path: str) -> Callable[[str, PassOver], Iterator[Found]]:
    suffix = listing.suffix_of(path)
    if suffix in listing.ARCHIVES or suffix in listing.CONTAINERS:
        return _archived
    if suffix in listing.TABLES and not (suffix == "json" and _TDMREP.search(path)):
        return _tabled
    return _saved


def _archived(path: str, pass_over: PassOver) -> Iterator[Found]:
    for record in DataFile(path).records(ReadOptions(), lambda _: None):
        if found := site_files.read(record):
            if site_files.is_genuine(found):
                yield Found(str(record.url), record.date, found)
        elif record.skip_reason not in {None, "revisit", "continuation"}:
            pass_over(str(record.skip_reason), f"{files.printable(path)}, record {record.position}")
        elif record.file_path and not record.url:
            pass_over("packed, and in no WARC archive", record.file_path)


def _usual_address(site: str, kind: str) -> str:
    """`site` is a host, or an address on it."""
    scheme, _, rest = site.rpartition("://")
    return f"{scheme or 'https'}://{rest.partition('/')[0]}{site_files.PATHS[kind]}"


def _saved(path: str, pass_over: PassOver) -> Iterator[Found]:
    name = files.printable(path)
    is_text = listing.suffix_of(path) in {None, "txt", "json"}
    if not (named := is_text and site_files.saved_as(name)):
        pass_over("no host can be told from the name", name)
        return
    size, _ = files.describe(path)
    with files.explained(path), files.open_file(path, size) as file:
        scanner = OpenedFile.of(name, name, file, size, ReadContext()).scanner
        body = scanner.read(site_files.LONGEST + 1)
        is_damaged = len(body) <= site_files.LONGEST and scanner.take_damage()
    found = SiteFile(named[0], site_files.text_of(body))
    if is_damaged or not site_files.is_genuine(found):
        pass_over("no robots.txt or tdmrep.json by its content", name)
    else:
        yield Found(_usual_address(named[1], found.kind), None, found)


def _tabled(path: str, pass_over: PassOver) -> Iterator[Found]:
    name = files.printable(path)
    for number, row in _rows(path):
        place, body = f"{name}, row {number}", row.get("body")
        site = str(row.get("host") or "").strip()
        kind = site_files.kind_at(site if "://" in site else f"https://{site}")
        if not (kind or _HOST.fullmatch(site)):
            pass_over("no host, nor the address of a robots.txt", place)
        elif body is None or not str(row.get("status") or 200).startswith("2"):
            pass_over("a failed fetch", place)
        else:
            content = body if isinstance(body, bytes) else str(body).encode(errors="replace")
            text = site_files.text_of(content)
            is_json = text.lstrip()[:1] == "[" and "tdm-reservation" in text
            found = SiteFile(kind or (TDMREP_JSON if is_json else ROBOTS_TXT), text)
            if site_files.is_genuine(found):
                yield Found(_usual_address(site, found.kind), _date(row.get("date"), place), found)
            else:
                pass_over("no robots.txt or tdmrep.json by its content", place)


def _date(value: object, place: str) -> datetime | None:
    try:
        return None if value is None else read_date(value, None)
    except (ValueError, AmbiguousDateError):
        raise InputError(
            f"{place}: cannot tell the date '{str(value)[:40]}'. Write it like 2025-03-01."
        ) from None


def _columns(path: str, names: list[str]) -> dict[str, str]:
    spelled = {plain_name(name): name for name in names}
    found = {
        field: spelled[next(filter(spelled.__contains__, known))]
        for field, known in _COLUMNS.items()
        if not spelled.keys().isdisjoint(known)
    }
    for field in (field for field in ("host", "body") if field not in found):
        listed = ", ".join(name[:40] for name in names[:12])
        raise NoColumnError(
            f"{files.printable(path)} has no column '{field}' (it has: {listed}). {LAYOUTS}"
        )
    return found


def _rows(path: str) -> Iterator[tuple[int, Row]]:
    suffix = listing.suffix_of(path)
    if suffix != "parquet":
        rows = read_rows(path)
        columns = _columns(path, list(dict.fromkeys(name for _, row in rows for name in row)))
        for number, row in rows:
            yield number, {field: row.get(name) for field, name in columns.items()}
        return
    name, (size, _) = files.printable(path), files.describe(path)
    with (
        files.explained(path),
        files.open_file(path, size) as raw,
        OpenedFile.of(name, name, raw, size, ReadContext()).seekable() as file,
        columnar.explained(name, "Parquet"),
    ):
        table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        columns = _columns(path, table.schema_arrow.names)
        wanted = list(columns.values())
        batches = table.iter_batches(columnar.BATCH_ROWS, columns=wanted, use_threads=False)
        named = (batch.select(wanted).rename_columns(list(columns)) for batch in batches)
        yield from enumerate((row for batch in named for row in batch.to_pylist()), 1)
