"""The records of all files in a folder, a ZIP or a tar, numbered as one sequence."""

import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import IO

from fineduck.extract import UnreadableError, limits, listing
from fineduck.extract.archives import members
from fineduck.extract.archives.members import Member
from fineduck.extract.io.files import printable
from fineduck.extract.io.opened_file import OpenedFile, ReadContext
from fineduck.extract.io.scanner import CHUNK, Chunks, Damage, Scanner
from fineduck.extract.records import Record
from fineduck.extract.tables import saved_datasets

Reader = Callable[[OpenedFile], Iterable[Record]]

_OFFICE_PARTS = {"[Content_Types].xml", "content.xml"}


def concatenated(
    parts: Iterable[tuple[str, Iterator[Record]]], context: ReadContext, is_inner: bool = False
) -> Iterator[Record]:
    """Chain the records of named files, and give an unreadable file one skipped record.

    If no file of a required input can be read, raise the first one's error.
    """
    position, can_skip = 0, is_inner or context.is_optional
    errors: list[UnreadableError] = []
    for name, records in parts:
        before = position
        try:
            for record in records:
                record.position = position = before + record.position
                record.file_path = record.file_path or printable(name)
                can_skip = True
                yield record
        except UnreadableError as error:
            errors = errors or [error]
            position += 1
            context.warn(f"unreadable {error.reason}", f"skipping a file: {error}")
            yield Record(position, file_path=printable(name), skip_reason=error.reason)
    if errors and not can_skip:
        raise errors[0]


def zip_records(opened: OpenedFile, read: Reader) -> Iterator[Record]:
    with opened.seekable() as file, _zip_file(opened.name, file) as archive:
        infos = list(filter(members.is_zipped_file, archive.infolist()))
        names = list(map(members.zip_name, infos))
        if listing.book_root(names) is not None:
            yield _book(opened, file)
            return
        if _OFFICE_PARTS.intersection(names):
            raise UnreadableError(
                f"{opened.name} is an office document. Save it as PDF or text, or a sheet as CSV.",
                "not_text: application/zip",
            )

        def read_small(name: str) -> bytes:
            content = opened.budget.charged(members.zip_content(archive, by_name[name]))
            return Scanner(content).read(saved_datasets.STATE_BYTES)

        by_name = dict(zip(names, infos, strict=True))
        choice = listing.choose(names, read_small)
        choice.others.extend(map(members.zip_name, filter(members.is_link, archive.infolist())))
        wanted = _wanted(opened, choice)
        chosen = (
            Member(name, opened.budget.charged(members.zip_content(archive, info)))
            for name, info in zip(names, infos, strict=True)
            if name in wanted
        )
        yield from _member_records(opened, chain(chosen, members.misnamed_members(archive)), read)


def _zip_file(name: str, file: IO[bytes]) -> zipfile.ZipFile:
    try:
        return members.open_zip(file)
    except members.ZIP_ERRORS as error:
        raise UnreadableError(
            f"{name} is a cut or damaged ZIP file ({error}). Fetch or write it again."
        ) from None


def _book(opened: OpenedFile, file: IO[bytes]) -> Record:
    file.seek(0)
    record = Record(1, file.read(limits.BOOK_BYTES + 1), "epub", id=printable(opened.member))
    if len(record.payload) > limits.BOOK_BYTES:
        record.payload, record.skip_reason = b"", "record_too_large"
    return record


def _wanted(opened: OpenedFile, choice: listing.Choice, is_broken: bool = False) -> set[str]:
    if not (choice.data or choice.documents or is_broken):
        raise UnreadableError(listing.nothing_in(opened.name), "no_text")
    for message in choice.notes(opened.name):
        opened.options.note(message)
    return {*choice.data, *choice.documents}


def tar_records(opened: OpenedFile, read: Reader) -> Iterator[Record]:
    return _member_records(opened, _chosen_from_tar(opened), read)


def _chosen_from_tar(opened: OpenedFile) -> Iterator[Member]:
    """Yield the members to read.

    Whether a README, say, is read depends on the other names, which a tar shows only at its end.
    Such members are copied to a temporary file and yielded last.
    """
    names, deferred, is_broken = [], [], False
    with tempfile.TemporaryFile(prefix="fineduck-") as spool:
        for member in members.tar_members(opened.scanner):
            if isinstance(member, Damage):
                is_broken = True
                yield Member("", iter([member]))
                continue
            names.append(member.name)
            if listing.choose([member.name]).others or listing.is_hidden(member.name):
                continue
            if not listing.depends_on_others(member.name):
                yield member
                continue
            start, damage_found = spool.tell(), []
            for chunk in member.content:
                if isinstance(chunk, Damage):
                    damage_found.append(chunk)
                else:
                    spool.write(chunk)
            if damage_found:
                yield Member(member.name, iter(damage_found))
            else:
                deferred.append((member.name, start, spool.tell()))
        wanted = _wanted(opened, listing.choose(names), is_broken)
        for name, start, end in deferred:
            if name in wanted:
                yield Member(name, _spooled(spool, start, end))


def _spooled(spool: IO[bytes], start: int, end: int) -> Chunks:
    spool.seek(start)
    for at in range(start, end, CHUNK):
        yield spool.read(min(CHUNK, end - at))


def _member_records(opened: OpenedFile, inside: Iterable[Member], read: Reader) -> Iterator[Record]:
    if opened.depth >= limits.CONTAINER_DEPTH:
        raise UnreadableError(
            f"{opened.name} lies within {opened.depth} other containers. Unpack the outer one.",
            "nested_too_deep",
        )

    def records(member: Member) -> Iterator[Record]:
        inner = opened.inner(member.name, member.content)
        if damage := inner.scanner.take_damage():
            yield Record(1, id=printable(member.name) or None, skip_reason=damage.reason)
            if not inner.scanner.peek(1):
                return
        for record in read(inner):
            record.position += bool(damage)
            yield record

    parts = ((f"{opened.name}/{each.name}".rstrip("/"), records(each)) for each in inside)
    return concatenated(parts, opened.context, is_inner=opened.depth > 0)
