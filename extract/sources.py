"""Expands the user's arguments into sources, and reads the records of each."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Protocol

import xxhash

from fineduck.extract import InputError, formats, listing
from fineduck.extract.archives import containers, page_copies
from fineduck.extract.io import files
from fineduck.extract.io.opened_file import BombError, OpenedFile, ReadContext
from fineduck.extract.records import ReadOptions, Record
from fineduck.extract.tables import saved_datasets

# Called with the share of a source that has been read so far.
OnProgress = Callable[[float], None]


class Source(Protocol):
    @property
    def name(self) -> str:
        """The path or URL, as the user spelled it."""

    def stamp(self) -> str:
        """Return something cheap that changes when the content does."""

    def records(self, options: ReadOptions, on_progress: OnProgress) -> Iterator[Record]: ...


def _file_records(
    path: str, member: str, context: ReadContext, on_progress: OnProgress = lambda _: None
) -> Iterator[Record]:
    size, _ = files.describe(path)
    position = 0
    with files.explained(path), files.open_file(path, size) as file:
        try:
            name = files.printable(path)
            for record in formats.records(OpenedFile.of(name, member, file, size, context)):
                on_progress(file.tell() / size if size else 0)
                position = record.position
                yield record
        except BombError:
            yield Record(position + 1, skip_reason="decompression_bomb")


@dataclass(frozen=True)
class DataFile:
    """An archive, container or table. One in a folder `is_optional` if it may hold no texts."""

    name: str
    is_optional: bool = False

    def stamp(self) -> str:
        return files.describe(self.name)[1]

    def records(self, options: ReadOptions, on_progress: OnProgress) -> Iterator[Record]:
        context = ReadContext(options, self.is_optional)
        return page_copies.with_copies(self.name, self._records, context, on_progress)

    def _records(self, context: ReadContext, on_progress: OnProgress) -> Iterator[Record]:
        member = os.path.basename(files.printable(self.name))
        records = _file_records(self.name, member, context, on_progress)
        if self.is_optional:
            return containers.concatenated([(self.name, records)], context)
        return records


@dataclass(frozen=True)
class DocumentFolder:
    """Documents, or one crawl's archives, read as one input. `members` are paths in the folder."""

    name: str
    members: tuple[str, ...]

    def stamp(self) -> str:
        stamps = [(member, files.describe(self._path(member))[1]) for member in self.members]
        return xxhash.xxh3_128_hexdigest(ascii(stamps).encode())

    def records(self, options: ReadOptions, on_progress: OnProgress) -> Iterator[Record]:
        return page_copies.with_copies(self.name, self._records, ReadContext(options), on_progress)

    def _records(self, context: ReadContext, on_progress: OnProgress) -> Iterator[Record]:
        def parts() -> Iterator[tuple[str, Iterator[Record]]]:
            for number, member in enumerate(self.members, 1):
                on_progress(number / len(self.members))
                yield self._path(member), _file_records(self._path(member), member, context)

        return containers.concatenated(parts(), context)

    def _path(self, member: str) -> str:
        return os.path.join(self.name, member)


def find_sources(arguments: Iterable[str], note: Callable[[str], None]) -> list[Source]:
    """Expand globs and folders. Documents named one by one are gathered by their folder."""
    data: dict[str, bool] = {}
    documents: list[tuple[str, str]] = []
    for argument in arguments:
        for location in files.matches(argument.removeprefix("file://")):
            below = files.files_below(location)
            if below is not None:
                choice = _choose(location, below, note)
                paths = {os.path.join(location, name): name for name in choice.data}
                one_crawl = listing.crawl_archives(paths)
                documents += map(os.path.split, one_crawl)
                for path in (path for path in paths if path not in one_crawl):
                    data.setdefault(path, paths[path] in choice.optional)
                documents += [(location.rstrip("/") or "/", name) for name in choice.documents]
            elif listing.suffix_of(location) in listing.DOCUMENTS:
                folder, member = os.path.split(location)
                documents.append((folder or ".", member))
            else:
                data[location] = False
    found: list[Source] = [*(DataFile(*each) for each in data.items()), *_folders(documents)]
    return sorted(found, key=lambda source: source.name)


def _folders(documents: list[tuple[str, str]]) -> list[DocumentFolder]:
    """Group documents by folder. One that is named more than once goes to the outermost."""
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


def _choose(location: str, names: list[str], note: Callable[[str], None]) -> listing.Choice:
    def read_small(name: str) -> bytes:
        path = os.path.join(location, name)
        with files.explained(path), files.open_file(path, None) as file:
            return file.read(saved_datasets.STATE_BYTES)

    choice = listing.choose(names, read_small)
    if not choice.data and not choice.documents:
        raise InputError(listing.nothing_in(location))
    for message in choice.notes(location):
        note(message)
    return choice
