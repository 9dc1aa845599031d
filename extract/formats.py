"""Which reader a file gets. What its first bytes say outranks its name."""

import re
from collections.abc import Iterator

from fineduck.extract import UnreadableError, limits, listing
from fineduck.extract.archives import containers, members, warc
from fineduck.extract.archives.containers import Read
from fineduck.extract.documents import text_files
from fineduck.extract.io import binary
from fineduck.extract.io.opened_file import OpenedFile
from fineduck.extract.records import Record
from fineduck.extract.tables import columnar, csv_files, json_files

_ARROW = ("arrow", "arrows", "feather", "ipc")
_NOT_READ = {b"7z\xbc\xaf": "7-Zip", b"Rar!\x1a": "RAR"}
_PAGE_LIST = re.compile(rb'\{[^\n]{0,200}"format"\s*:\s*"json-pages-')


def records(opened: OpenedFile) -> Iterator[Record]:
    suffix = listing.suffix_of(opened.member)
    start = opened.scanner.peek(binary.SAMPLE_BYTES)
    reader = _by_signature(start, suffix) or _by_name(opened, suffix)
    yield from reader(opened)


def _by_signature(start: bytes, suffix: str | None) -> Read | None:
    # A workbook or a Word file that is named as text must not be opened as a folder.
    if (
        start.startswith((b"PK\x03\x04", b"PK\x05\x06"))
        and suffix not in listing.TEXTS + listing.PAGES
    ):
        return _epub if suffix == "epub" else _zip
    if members.is_tar(start):
        return _tar
    if start.startswith(b"PAR1") and (suffix not in listing.DOCUMENTS or start[4:5] == b"\x15"):
        return columnar.parquet_records
    if start.startswith(columnar.ARROW_FILE) or re.match(rb"(?s)\xff{4}[^\xff].{2}\0", start):
        return columnar.arrow_records
    if binary.signed_type(start) == "application/pdf":
        return _pdf
    if re.match(rb"(?:\xef\xbb\xbf)?\s*WARC/\d", start):
        return _warc
    if start.startswith(b"filedesc:"):
        return _arc
    if _PAGE_LIST.match(start):
        return _page_list
    return None


def _by_name(opened: OpenedFile, suffix: str | None) -> Read:
    start = opened.scanner.peek(binary.SAMPLE_BYTES)
    if suffix in listing.TEXTS:
        return text_files.text_records
    if suffix in listing.PAGES:
        return _page
    if suffix in {"pdf", "epub"}:
        return _pdf if suffix == "pdf" else _epub
    if not start:  # empty, or damaged from its first byte
        return _warc
    if suffix in {"warc", "wet"} and b"WARC/1." in opened.scanner.peek(limits.MIB):
        return _warc
    if suffix in listing.CONTAINERS:
        return _zip if suffix in {"zip", "wacz"} else _tar
    if suffix in _ARROW and start.startswith((columnar.FIRST_FEATHER, columnar.ARROW_STREAM[:1])):
        return columnar.arrow_records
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
        return csv_files.csv_records if is_table else json_files.json_records
    if opened.options.split_text and not suffix:
        return text_files.text_records
    raise UnreadableError(_refusal(opened.name, start, suffix))


def _refusal(name: str, start: bytes, suffix: str | None) -> str:
    if packer := next((kind for mark, kind in _NOT_READ.items() if start.startswith(mark)), None):
        return f"{name} is a {packer} file. Unpack it, or pack it as ZIP or tar."
    if suffix:
        return f"{name} is named like {suffix.upper()} but is not. Fetch it again, or rename it."
    return (
        f"{name} is of no known format. fineduck reads {listing.FORMATS}, also in ZIP and tar "
        "files. If it is text, end its name in .txt, or use --split-text."
    )


def _zip(opened: OpenedFile) -> Iterator[Record]:
    return containers.zip_records(opened, records)


def _tar(opened: OpenedFile) -> Iterator[Record]:
    return containers.tar_records(opened, records)


def _warc(opened: OpenedFile) -> Iterator[Record]:
    return warc.warc_records(opened.scanner)


def _arc(opened: OpenedFile) -> Iterator[Record]:
    return warc.arc_records(opened.scanner)


def _page_list(opened: OpenedFile) -> Iterator[Record]:
    """A WACZ file's list of pages may have a copy of each one's text."""
    opened.decode()
    for record in json_files.json_records(opened):
        record.made_from = record.url
        yield record


def _page(opened: OpenedFile) -> Iterator[Record]:
    return text_files.whole(opened, "html")


def _pdf(opened: OpenedFile) -> Iterator[Record]:
    return text_files.whole(opened, "pdf")


def _epub(opened: OpenedFile) -> Iterator[Record]:
    return text_files.whole(opened, "epub")
