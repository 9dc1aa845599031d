"""Picks a file's reader: by the signature in its first bytes, or else by its name."""

import re
from collections.abc import Iterator

from fineduck.extract import UnreadableError, limits, listing
from fineduck.extract.archives import containers, members, warc
from fineduck.extract.documents import text_files
from fineduck.extract.io import binary
from fineduck.extract.io.opened_file import OpenedFile
from fineduck.extract.records import Record
from fineduck.extract.tables import columnar, csv_files, json_files

_ARROW = ("arrow", "arrows", "feather", "ipc")
_UNSUPPORTED = {b"7z\xbc\xaf": "7-Zip", b"Rar!\x1a": "RAR"}
_PAGE_LIST = re.compile(rb'\{[^\n]{0,200}"format"\s*:\s*"json-pages-')

_READERS: dict[str, containers.Reader] = {
    "zip": lambda opened: containers.zip_records(opened, records),
    "tar": lambda opened: containers.tar_records(opened, records),
    "warc": lambda opened: warc.warc_records(opened.scanner),
    "arc": lambda opened: warc.arc_records(opened.scanner),
    "page_list": json_files.page_list_records,
    "parquet": columnar.parquet_records,
    "arrow": columnar.arrow_records,
    "json": json_files.json_records,
    "csv": csv_files.csv_records,
    "text": text_files.text_records,
    "html": lambda opened: [text_files.whole_file(opened, "html")],
    "pdf": lambda opened: [text_files.whole_file(opened, "pdf")],
    "epub": lambda opened: [text_files.whole_file(opened, "epub")],
}


def records(opened: OpenedFile) -> Iterator[Record]:
    suffix = listing.suffix_of(opened.member)
    start = opened.scanner.peek(binary.SAMPLE_BYTES)
    yield from _READERS[_by_signature(start, suffix) or _by_name(opened, start, suffix)](opened)


def _by_signature(start: bytes, suffix: str | None) -> str | None:
    # Office files are ZIP files too. One that is named as text must not be opened as a folder.
    is_zip = start.startswith((b"PK\x03\x04", b"PK\x05\x06"))
    if is_zip and suffix not in listing.TEXTS + listing.PAGES:
        return "epub" if suffix == "epub" else "zip"
    if members.is_tar(start):
        return "tar"
    if start.startswith(b"PAR1") and (suffix not in listing.DOCUMENTS or start[4:5] == b"\x15"):
        return "parquet"
    if start.startswith(columnar.ARROW_FILE) or re.match(rb"(?s)\xff{4}[^\xff].{2}\0", start):
        return "arrow"
    if binary.signed_type(start) == "application/pdf":
        return "pdf"
    if re.match(rb"(?:\xef\xbb\xbf)?\s*WARC/\d", start):
        return "warc"
    if start.startswith(b"filedesc:"):
        return "arc"
    return "page_list" if _PAGE_LIST.match(start) else None


def _by_name(opened: OpenedFile, start: bytes, suffix: str | None) -> str:
    if suffix in listing.DOCUMENTS:
        return "text" if suffix in listing.TEXTS else "html" if suffix in listing.PAGES else suffix
    # The WARC reader gives no record for an empty file, and reports damage at the first byte.
    if not start or (suffix in {"warc", "wet"} and b"WARC/1." in opened.scanner.peek(limits.MIB)):
        return "warc"
    if suffix in listing.CONTAINERS:
        return "zip" if suffix in {"zip", "wacz"} else "tar"
    if suffix in _ARROW and start.startswith((columnar.FEATHER_V1, columnar.ARROW_STREAM[:1])):
        return "arrow"
    opened.decode()
    start = opened.scanner.peek(binary.SAMPLE_BYTES)
    is_json = suffix in {"jsonl", "ndjson", "json"} or re.match(rb"\s*(?:\[\s*)?\{", start)
    if suffix in {"csv", "tsv"} or is_json:
        if binary.is_binary(start.lstrip()[:256].partition(b"\n")[0]) or binary.signed_type(start):
            raise UnreadableError(
                f"{opened.name} is no text. If it is UTF-16 without a byte-order mark, use "
                "--encoding utf-16-le; if it is a workbook, save the sheet as CSV.",
                "not_text: application/octet-stream",
            )
        is_table = suffix in {"csv", "tsv"} and not re.match(rb'\s*\{\s*"[^"\n]*"\s*:', start)
        return "csv" if is_table else "json"
    if opened.options.split_text and not suffix:
        return "text"
    raise UnreadableError(_refusal(opened.name, start, suffix))


def _refusal(name: str, start: bytes, suffix: str | None) -> str:
    for signature, kind in _UNSUPPORTED.items():
        if start.startswith(signature):
            return f"{name} is a {kind} file. Unpack it, or pack it as ZIP or tar."
    if suffix:
        return f"{name} is named like {suffix.upper()} but is not. Fetch it again, or rename it."
    return (
        f"{name} is of no known format. fineduck reads {listing.FORMATS}, also in ZIP and tar "
        "files. If it is text, end its name in .txt, or use --split-text."
    )
