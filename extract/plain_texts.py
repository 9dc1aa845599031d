"""Texts that are used as they are and never ingested: an outside corpus, or held-out text."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from fineduck.extract import InputError, SkippedError, main_text
from fineduck.extract.records import ReadOptions
from fineduck.extract.sources import DocumentFolder, Source, find_sources

# The last sentences of a reader's message, if they name an option that only an ingest has.
_OPTIONS = re.compile(r"(?<=\.) [A-Z](?:(?!\. [A-Z]).)* --[a-z].*")


class Text(NamedTuple):
    text: str
    id: str | None = None
    url: str | None = None
    language: str | None = None


def texts_at(
    location: str, note: Callable[[str], None], language: str | None = None, by_lines: bool = False
) -> Iterator[Text]:
    """Read a file, folder or glob. A lone text file, or any with `by_lines`, holds a text a line.

    If some files or folders are named by the label `language`, only those are read.
    """
    try:
        yield from _texts(
            location, lambda message: note(_OPTIONS.sub("", message)), language, by_lines
        )
    except InputError as error:
        advice = " Save it as UTF-8 JSONL or as Parquet, with a column `text`."
        raise InputError(_OPTIONS.sub(advice, str(error))) from None


def _sources(location: str, note: Callable[[str], None], language: str | None) -> list[Source]:
    """The label may also be in the name of a folder above, so the files that have it most often win."""
    found = find_sources([os.path.expanduser(location)], note)
    label = re.compile(rf"(?<![^/]){re.escape(language or '//')}[/.]")
    mentions = {path: len(label.findall(path)) for source in found for path in _paths(source)}
    if (most := max(mentions.values())) == min(mentions.values()):
        return found
    note(f"Of {location}, only the files of {language} are read.")
    return find_sources([path for path in mentions if mentions[path] == most], note)


def _paths(source: Source) -> list[str]:
    members = source.members if isinstance(source, DocumentFolder) else ()
    return [os.path.join(source.name, each) for each in members] or [source.name]


def _texts(
    location: str, note: Callable[[str], None], language: str | None, by_lines: bool
) -> Iterator[Text]:
    sources = _sources(location, note, language)
    files = sum(len(_paths(each)) for each in sources)
    # No date is used, so an ambiguous one must not stop the reading.
    options = ReadOptions(
        split_text="lines" if by_lines or files == 1 else None, date_order="dmy", note=note
    )
    skipped, is_empty = Counter[str](), True
    for record in (each for source in sources for each in source.records(options, lambda _: None)):
        if record.kind not in {"text", "file"} and not record.skip_reason:
            raise InputError(
                f"{location} holds pages or books, and no plain text. Run it through a workspace "
                "of its own, and give that corpus."
            )
        try:
            text = "" if record.skip_reason else main_text.plain_text(record)
        except SkippedError as reason:
            text, record.skip_reason = "", str(reason)
        if text.strip():
            is_empty = False
            yield Text(text, record.id, record.url, record.language)
        elif record.skip_reason not in {None, "no_text"}:
            skipped[str(record.skip_reason)] += 1
    for cause, count in sorted(skipped.items()):
        note(f"Warning: {count:,} of the records of {location} cannot be read ({cause}).")
    if is_empty:
        raise InputError(f"{location} holds no text. Give a file with a text a row.")
