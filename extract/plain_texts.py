"""Texts that are used as they are and never ingested: an outside corpus, or held-out text."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from fineduck.extract import InputError, SkippedError, main_text
from fineduck.extract.records import ReadOptions
from fineduck.extract.sources import DocumentFolder, find_sources


class Text(NamedTuple):
    text: str
    id: str | None = None
    url: str | None = None
    language: str | None = None


def texts_at(location: str, note: Callable[[str], None], by_lines: bool = False) -> Iterator[Text]:
    """Read a file, folder or glob. A lone text file, or any with `by_lines`, holds a text a line."""
    try:
        yield from _texts(location, note, by_lines)
    except InputError as error:
        if " --" not in str(error):
            raise
        raise InputError(
            f"{error} Only `fineduck ingest` has that option, so save this file as JSONL or "
            "Parquet with a column `text`."
        ) from None


def _texts(location: str, note: Callable[[str], None], by_lines: bool) -> Iterator[Text]:
    sources = find_sources([os.path.expanduser(location)], note)
    files = sum(len(each.members) if isinstance(each, DocumentFolder) else 1 for each in sources)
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
