"""Files that are one document. A text file may also turn out to be a table, or many texts."""

import re
from collections.abc import Iterator
from itertools import chain, count

from fineduck.extract import InputError, UnreadableError, limits
from fineduck.extract.io import binary
from fineduck.extract.io.files import printable
from fineduck.extract.io.opened_file import OpenedFile
from fineduck.extract.io.scanner import Damage
from fineduck.extract.records import Kind, Record
from fineduck.extract.tables import csv_files, json_files
from fineduck.extract.tables.columns import Columns

SAMPLE_BYTES = 1 << 16
# A longer file is likely to be a collection of texts, so the user is warned.
LONG_TEXT_BYTES = 50_000
SPLITS = "blank-lines, lines, line:TEXT, at:TEXT or none"

_LINE_END = rb"(?:\r\n|\r(?!\n)|\n)"
_LONGEST_SEPARATOR = 1024
_PAGE = re.compile(rb"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)[\s>]", re.IGNORECASE)
_JSON = re.compile(rb'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"(?:[^"\\\n]|\\.)*"\s*,\s*"')
_END_OF_TEXT = re.compile(rb"<\|end_?of_?text\|>|</s>|</doc>|<eod>")
_COMPRESSED_NAME = re.compile(r"(?i)\.(?:gz|zstd?|bz2|xz)$")
_COLUMN_NAME = re.compile(r"(?:[^\W\d][\w.-]{0,30}(?: \w{1,15})?)?")


def whole_file(opened: OpenedFile, kind: Kind, content_type: str | None = None) -> Record:
    limit = limits.BOOK_BYTES if kind in {"pdf", "epub"} else limits.RECORD_BYTES
    record = Record(1, opened.scanner.read(limit + 1), kind, content_type)
    record.id, record.file_path = printable(opened.member), printable(opened.name)
    if len(record.payload) > limit:
        record.payload, record.skip_reason = b"", "record_too_large"
    elif damage := opened.scanner.take_damage():
        record.payload, record.skip_reason = b"", damage.reason
    return record


def text_records(opened: OpenedFile) -> Iterator[Record]:
    signed = binary.signed_type(opened.scanner.peek(64))
    is_decoded = opened.decode()
    sample = opened.scanner.peek(SAMPLE_BYTES)
    if signed or binary.is_binary(sample):
        reason = f"not_text: {signed or 'application/octet-stream'}"
        opened.context.warn("binary", f"{opened.name} is no text, and is skipped ({reason}).")
        yield Record(1, id=printable(opened.member), skip_reason=reason)
        return
    if _COMPRESSED_NAME.search(opened.member) and not opened.was_compressed:
        opened.context.warn("plain", f"{opened.name} is not compressed, and is read as it is.")
    split = opened.options.split_text
    if split != "none":
        if _PAGE.match(sample):
            yield whole_file(opened, "html", "text/html; charset=utf-8" if is_decoded else None)
            return
        if rows := _rows(opened, sample):
            yield from rows
            return
    if split and split != "none":
        yield from _parts(opened, separator(split))
        return
    if not split:
        _warn_of_many(opened, sample)
    record = whole_file(opened, "file", "text/plain; charset=utf-8" if is_decoded else None)
    if not is_decoded and record.payload.decode(errors="ignore").encode() != record.payload:
        opened.context.warn(
            "guessed",
            f"{opened.name} is not UTF-8, so its encoding is guessed, and letters may be wrong. "
            "Name it with --encoding, such as windows-1252, cp850 or macintosh.",
        )
    yield record


def _rows(opened: OpenedFile, sample: bytes) -> Iterator[Record] | None:
    """Return the rows, if the file is JSON or a table with a header."""
    if _JSON.match(sample):
        return json_files.json_records(opened)
    lines = sample.decode(errors="replace").splitlines()
    known = Columns(opened.name, opened.context).known
    at, delimiter = csv_files.find_header(lines[: csv_files.HEADER_WITHIN_LINES], known)
    header = [cell.strip('" ') for cell in "".join(lines[at : at + 1]).split(delimiter)]
    is_header = len(header) > 1 and all(map(_COLUMN_NAME.fullmatch, header))
    below = next(filter(str.strip, lines[at + 1 :]), "")
    if is_header and known(header) and (at == 0 or delimiter == "\t" or known(header) > 1):
        return csv_files.csv_records(opened) if delimiter in below or not below else None
    if is_header and delimiter == "\t" and all(header) and _is_grid(lines[at : at + 2], 2):
        raise UnreadableError(
            f"{opened.name} looks like a table with no column 'text' (it has: "
            f"{', '.join(header[:20])}). Name the right one with --text-column, or read the file "
            "as one document with --split-text none.",
            "no_text",
        )
    return None


def _is_grid(lines: list[str], fewest: int) -> bool:
    """Whether there are at least `fewest` lines, all with the same number of tabs."""
    tabs = [line.strip().count("\t") for line in lines if line.strip()]
    return len(tabs) >= fewest and min(tabs) == max(tabs) > 0


def _warn_of_many(opened: OpenedFile, sample: bytes) -> None:
    if found := _END_OF_TEXT.search(sample):
        marker = found[0].decode()
        advice = f"If {marker} parts its texts, use --split-text 'at:{marker}'."
    elif _is_grid(sample.decode(errors="replace").splitlines()[:10], 3):
        advice = "If it is a table, give it a header that names `text`, or use --split-text lines."
    elif len(sample) > LONG_TEXT_BYTES:
        advice = f"If it holds many texts, say where they part with --split-text: {SPLITS}."
    else:
        return
    opened.context.warn("many", f"{opened.name} is taken as one document. {advice}")


def separator(split: str) -> re.Pattern[bytes]:
    """Return the pattern that a value of --split-text stands for."""
    kind, _, text = split.partition(":")
    marker = re.escape(text.replace("\\f", "\f").encode())
    if 0 < len(marker) <= _LONGEST_SEPARATOR // 4 and kind in {"at", "line"}:
        line = rb"[\r\n][ \t]{0,200}%b[ \t]{0,200}(?=[\r\n])" % marker
        return re.compile(marker if kind == "at" else line)
    if split in {"lines", "blank-lines"}:
        return re.compile(
            _LINE_END if split == "lines" else _LINE_END + rb"[ \t]{0,200}" + _LINE_END
        )
    raise InputError(f"--split-text takes {SPLITS}, not '{split}'.")


def _parts(opened: OpenedFile, between: re.Pattern[bytes]) -> Iterator[Record]:
    numbers = count(1)
    for text, reason in _split(opened, between):
        if reason or text.strip():
            number = next(numbers)
            record = Record(number, id=f"{printable(opened.member)}#{number}", skip_reason=reason)
            try:
                record.payload = b"" if reason else text.decode().strip("\ufeff \t\r\n").encode()
            except UnicodeDecodeError:
                record.skip_reason = "invalid_utf8"
            yield record


def _split(opened: OpenedFile, between: re.Pattern[bytes]) -> Iterator[tuple[bytes, str | None]]:
    """Yield each text, with a skip reason if it is damaged or too large."""
    buffer, loss = bytearray(b"\n"), None
    for chunk in chain(opened.scanner.rest(), [b"\n"]):
        if isinstance(chunk, Damage):
            loss = chunk.reason
            continue
        searched, start = max(0, len(buffer) - _LONGEST_SEPARATOR), 0
        buffer += chunk
        for begin, end in [found.span() for found in between.finditer(buffer, searched)]:
            is_large = begin - start > limits.RECORD_BYTES
            yield bytes(buffer[start:begin]), loss or ("record_too_large" if is_large else None)
            start, loss = end, None
        del buffer[:start]
        if len(buffer) > limits.RECORD_BYTES + _LONGEST_SEPARATOR:
            del buffer[:-_LONGEST_SEPARATOR]
            loss = loss or "record_too_large"
    yield bytes(buffer), loss
