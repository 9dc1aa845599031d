"""What the user's arguments stand for, and the records in each."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from io import BufferedReader
from itertools import groupby
from typing import Protocol

import xxhash

from extract import InputError, archives, files, limits, streams, tables
from extract.columns import Columns
from extract.records import Kind, ReadOptions, Record

_COMPRESSION = r"(?:\.(?:gz|zstd?|bz2|xz))?(?:\?.*)?$"
_DOCUMENT = re.compile(r"\.(?:(?P<html>x?html?)|txt|text|md)" + _COMPRESSION, re.IGNORECASE)
_DATA = re.compile(
    r"\.(warc|wet|wat|arc|jsonl|ndjson|json|csv|tsv|parquet)" + _COMPRESSION, re.IGNORECASE
)
_CARD = re.compile(r"(?:^|/)(?:readme|license)\b[^/]*$", re.IGNORECASE)
_DESCRIPTION = re.compile(r"(?:^|/)(?:dataset_infos?|dataset_dict|state|stats|manifest)\.json$")
FORMATS = "WARC, WET, ARC, JSONL, Parquet, CSV, TSV, HTML or text files"

# Told the share of a source that has been read so far.
OnProgress = Callable[[float], None]


class Source(Protocol):
    @property
    def name(self) -> str:
        """The path or URL, as the user spelled it."""

    def stamp(self) -> str:
        """Return something cheap that changes when the content does."""

    def records(self, options: ReadOptions, on_progress: OnProgress) -> Iterator[Record]: ...


@dataclass(frozen=True)
class DataFile:
    name: str

    def stamp(self) -> str:
        return files.describe(self.name)[1]

    def records(self, options: ReadOptions, on_progress: OnProgress) -> Iterator[Record]:
        size, _ = files.describe(self.name)
        with files.explained(self.name), files.open_file(self.name, size) as file:
            for record in self._read(file, options):
                on_progress(file.tell() / size if size else 0)
                yield record

    def _read(self, file: BufferedReader, options: ReadOptions) -> Iterator[Record]:
        columns = Columns(self.name, options)
        if file.peek(4).startswith(b"PAR1"):
            return tables.parquet_records(self.name, file, columns)

        scanner = streams.Scanner(streams.chunks(file))
        start = tables.opening_bytes(self.name, scanner)
        suffix = named[1].lower() if (named := _DATA.search(self.name)) else None
        if start.startswith(b"filedesc:"):
            return archives.arc_records(scanner)
        if start.startswith(b"WARC/"):
            return archives.warc_records(scanner)
        if suffix in {"warc", "wet"} and b"WARC/1." in scanner.peek(limits.MIB):
            return archives.warc_records(scanner)
        if suffix in {"csv", "tsv"}:
            return tables.csv_records(self.name, scanner, columns)
        if re.match(rb"\[\s*\{", start):
            raise InputError(
                f"{self.name} is one JSON array, not JSON Lines. Write one object per line, "
                "for example with jq -c '.[]'."
            )
        if start.startswith(b"{") or suffix in {"jsonl", "ndjson", "json"}:
            return tables.jsonl_records(self.name, scanner, columns)
        if not start:  # empty, or damaged from its first byte
            return archives.warc_records(scanner)
        claimed = (
            f"is named like {suffix.upper()} but is not" if suffix else "is of no known format"
        )
        raise InputError(f"{self.name} {claimed}. fineduck reads {FORMATS}.")


@dataclass(frozen=True)
class DocumentFolder:
    """HTML and text files, one document each; `members` are their paths within the folder."""

    name: str
    members: tuple[str, ...]

    def stamp(self) -> str:
        stamps = [(member, files.describe(self._path(member))[1]) for member in self.members]
        return xxhash.xxh3_128_hexdigest(ascii(stamps).encode())

    def records(self, options: ReadOptions, on_progress: OnProgress) -> Iterator[Record]:
        for position, member in enumerate(self.members, 1):
            path = self._path(member)
            with files.explained(path), files.open_file(path, files.describe(path)[0]) as file:
                scanner = streams.Scanner(streams.chunks(file))
                payload = scanner.read(limits.RECORD_BYTES + 1)
                damage = scanner.take_damage()
            is_html = (named := _DOCUMENT.search(member)) and named["html"]
            kind: Kind = "html" if is_html else "file"
            record = Record(
                position, payload, kind, id=files.printable(member), file_path=files.printable(path)
            )
            if len(payload) > limits.RECORD_BYTES or damage:
                record.payload = b""
                record.skip_reason = damage.reason if damage else "record_too_large"
            on_progress(position / len(self.members))
            yield record

    def _path(self, member: str) -> str:
        return os.path.join(self.name, member)


def find_sources(arguments: Iterable[str], note: Callable[[str], None]) -> list[Source]:
    """Expand globs and folders. Documents named one by one are gathered by their folder."""
    data: set[str] = set()
    documents: list[tuple[str, str]] = []
    for argument in arguments:
        for location in files.matches(argument.removeprefix("file://")):
            below = files.files_below(location)
            if below is not None:
                data_files, members = _sort_folder(location, below, note)
                data.update(os.path.join(location, name) for name in data_files)
                documents += [(location.rstrip("/") or "/", member) for member in members]
            elif _DOCUMENT.search(location):
                folder, member = os.path.split(location)
                documents.append((folder or ".", member))
            else:
                data.add(location)
    return sorted([*map(DataFile, data), *_folders(documents)], key=lambda source: source.name)


def _folders(documents: list[tuple[str, str]]) -> list[DocumentFolder]:
    """A document that is named twice, or by two spellings, goes to the outermost folder."""
    places = {folder: files.canonical(folder) for folder in sorted(dict(documents))}
    names = {place: folder for folder, place in places.items()}
    owners = {
        os.path.join(places[folder], member): (names[places[folder]], member)
        for folder, member in sorted(documents, key=lambda each: -len(places[each[0]]))
    }
    return [
        DocumentFolder(folder, tuple(member for _, member in found))
        for folder, found in groupby(sorted(owners.values()), key=lambda each: each[0])
    ]


def _sort_folder(
    location: str, names: list[str], note: Callable[[str], None]
) -> tuple[list[str], list[str]]:
    # A data set's card and description are no documents of it.
    data = [name for name in names if _DATA.search(name) and not _DESCRIPTION.search(name)]
    members = [
        name for name in names if _DOCUMENT.search(name) and not (data and _CARD.search(name))
    ]
    if not data and not members:
        raise InputError(f"{location} holds no {FORMATS}. Check the path.")
    if others := sorted(set(names) - set(data) - set(members)):
        note(f"Passing over {len(others):,} other file(s) in {location}, such as {others[0]}.")
    return data, members
