"""Records of WARC, WET and ARC files.

They are parsed here because warcio's iterator stops at damage and passes a cut record as whole.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import count

from fineduck.extract import limits
from fineduck.extract.archives import page_copies
from fineduck.extract.archives.headers import read_head
from fineduck.extract.io.scanner import Scanner
from fineduck.extract.records import Kind, Record
from fineduck.extract.tables.dates import read_date

LONGEST_HEADER = 1 << 17
_BOOKKEEPING = {"warcinfo", "request", "metadata"}
_WARC = b"WARC/1."
_RECORD_START = re.compile(rb"WARC/1\.\d\r?\n")
_HEADER_END = re.compile(rb"\r?\n\r?\n")
_TARGET = re.compile(rb"WARC-Target-URI: *<?([^\s>]+)", re.IGNORECASE)
_DUMP = re.compile(rb"^isPartOf: *(\S+)", re.IGNORECASE | re.MULTILINE)
# As in urn:text:https://example.org/ or screenshot:https://example.org/.
_PREFIXED = re.compile(r"(?P<prefix>(?:[a-z][\w+.-]*:){1,7})(?P<page>https?://.*)", re.IGNORECASE)
_TEXT_PREFIXES = {"urn:text:", "urn:textfinal:"}
# A line with a second date is two headers that damage has run together, and must not match.
_ARC_HEADER = re.compile(
    rb"(\w+:\S*) [\d.:a-f-]+ (\d{12,14}) (\S+)(?: (?:(?! \d{14} ).)*)? (\d+)\r?\n"
)
_ARC_LINE = re.compile(rb"(?m)^\w{1,20}:\S{0,4000} [\d.:a-f-]+ \d{12,14} ")


def warc_records(scanner: Scanner) -> Iterator[Record]:
    dump = None
    positions = count(1)
    for head, block, reason in _warc_frames(scanner):
        if reason:
            target = _TARGET.search(head)
            url = target[1].decode(errors="replace") if target else None
            yield Record(next(positions), url=url, skip_reason=reason)
            continue
        headers = read_head(head).named
        kind = headers.get("warc-type", "").lower()
        if kind == "warcinfo" and (named := _DUMP.search(block)):
            dump = named[1].decode(errors="replace")
        # Wget stores its own log and arguments as resources.
        is_log = headers.get("warc-target-uri", "").lstrip("<").startswith("metadata:")
        if kind not in _BOOKKEEPING and not is_log:
            yield _warc_record(next(positions), kind, headers, block, dump)


def _warc_record(
    position: int, kind: str, headers: dict[str, str], block: bytes, dump: str | None
) -> Record:
    content_type = headers.get("content-type")
    record = Record(
        position,
        block,
        _kind_of(block, content_type, is_response=kind == "response"),
        content_type,
        id=headers.get("warc-record-id"),
        url=headers.get("warc-target-uri", "").strip("<>") or None,
        date=_date(headers.get("warc-date")),
        dump=dump,
        skip_reason=kind if kind in {"revisit", "continuation"} else None,
        # The rest of a segmented record is in continuation records, which are skipped.
        truncated=any(map(headers.get, ("warc-truncated", "warc-segment-number"))),
    )
    if not record.skip_reason:
        _mark_if_copy(record, kind, headers.get("warc-refers-to-target-uri", "").strip("<>"))
    return record


def _mark_if_copy(record: Record, kind: str, referred: str) -> None:
    """If a crawler made this record from a page, note the page. Skip any copy but a text."""
    url = record.url or ""
    if prefixed := _PREFIXED.fullmatch(url):
        record.made_from = prefixed["page"]
        if prefixed["prefix"].lower() in _TEXT_PREFIXES:
            record.kind = "http" if record.kind == "http" else "file"
        else:
            record.skip_reason = page_copies.REASON
    elif kind == "conversion":
        record.made_from = referred or record.url
    elif referred and not url.lower().startswith("http"):
        record.made_from, record.skip_reason = referred, page_copies.REASON


def _kind_of(block: bytes, content_type: str | None, is_response: bool) -> Kind:
    if is_response and block.startswith(b"HTTP/"):
        return "http"
    return "file" if (content_type or "").startswith("text/plain") else "html"


def _date(value: str | None) -> datetime | None:
    try:
        return read_date(value, "dmy")
    except ValueError:
        return None


def _warc_frames(scanner: Scanner) -> Iterator[tuple[bytes, bytes, str | None]]:
    """Yield each record's head, its block, and the skip reason if it is damaged."""
    while True:
        scanner.skip_blanks()
        if damage := scanner.take_damage():
            yield damage.remains[:LONGEST_HEADER], b"", damage.reason
        elif not scanner.peek(1):
            return
        else:
            head, block, reason = _warc_frame(scanner)
            if reason:
                _skip_to_record(scanner)
                # The stream's damage is what broke this record, so the two are reported as one.
                if damage := scanner.take_damage():
                    reason = damage.reason
            yield head, block, reason


def _skip_to_record(scanner: Scanner) -> None:
    scanner.skip_to(_WARC)
    while (start := scanner.peek(16)) and not _RECORD_START.match(start):
        scanner.skip(1)
        scanner.skip_to(_WARC)


def _warc_frame(scanner: Scanner) -> tuple[bytes, bytes, str | None]:
    start = scanner.peek(4096)
    end = _HEADER_END.search(start) or _HEADER_END.search(start := scanner.peek(LONGEST_HEADER))
    head = start[: end.end()] if end else start
    length = re.search(rb"\nContent-Length: *(\d{1,18})\s", head, re.IGNORECASE)
    if not (head.startswith(b"WARC/") and end and length) or _RECORD_START.search(head, 1):
        scanner.skip(1)
        is_cut = not end and len(start) < LONGEST_HEADER and head.startswith(b"WARC/")
        return head.split(b"\n" + _WARC)[0], b"", "truncated" if is_cut else "damaged"

    scanner.skip(len(head))
    size = int(length[1])
    if size > limits.RECORD_BYTES:
        # The length itself may be the damage, so the next record is searched for, not jumped to.
        return head, b"", "record_too_large"
    block = scanner.read(size)
    after = scanner.peek(16)
    # The length is right if a blank line follows, or the next record's start.
    is_closed = after.startswith(b"\r\n\r\n") or _WARC.startswith(after.lstrip()[:5])
    if len(block) == size and is_closed:
        return head, block, None
    scanner.unread(block)
    return head, b"", "truncated" if len(block) < size and _WARC not in block else "damaged"


def arc_records(scanner: Scanner) -> Iterator[Record]:
    positions = count(1)
    is_out_of_sync = False
    while True:
        if damage := scanner.take_damage():
            yield Record(next(positions), skip_reason=damage.reason)
            continue
        line = scanner.readline(LONGEST_HEADER)
        if not line:
            return
        header = _ARC_HEADER.fullmatch(line)
        if header:
            record = _arc_record(scanner, header)
            is_out_of_sync = record.skip_reason == "damaged"
            if is_out_of_sync or not line.startswith(b"filedesc:"):
                record.position = next(positions)
                yield record
        elif line.strip() and not is_out_of_sync:
            is_out_of_sync = True
            yield Record(next(positions), skip_reason="damaged")


def _arc_record(scanner: Scanner, header: re.Match[bytes]) -> Record:
    url, date, content_type, length = (field.decode(errors="replace") for field in header.groups())
    if int(length) > limits.RECORD_BYTES:
        scanner.skip(int(length))
        return Record(0, url=url, skip_reason="record_too_large")
    block = scanner.read(int(length))
    after = scanner.peek(4096).lstrip()
    is_closed = len(block) == int(length) and (not after or _ARC_HEADER.match(after))
    # A wrong length has swallowed the start of the next record.
    found = None if is_closed else _ARC_LINE.search(block + scanner.peek(4096))
    if found and found.start() < len(block):
        scanner.unread(block)
        return Record(0, url=url, skip_reason="damaged")
    if len(block) < int(length):
        damage = scanner.take_damage()
        return Record(0, url=url, skip_reason=damage.reason if damage else "truncated")
    kind = _kind_of(block, content_type, is_response=True)
    return Record(0, block, kind, content_type, url=url, date=_date(date))
