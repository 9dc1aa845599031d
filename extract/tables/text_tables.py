"""Records of CSV and TSV files, and the lines of any table that is text."""

import re
from collections.abc import Iterator
from itertools import count

from fineduck.extract import InputError, UnreadableError, limits
from fineduck.extract.io.opened import Opened
from fineduck.extract.io.scanner import Scanner
from fineduck.extract.records import Record
from fineduck.extract.tables import delimited
from fineduck.extract.tables.columns import Columns, Row

NOT_UTF8 = (
    "not UTF-8. Name its encoding, such as --encoding windows-1252 for Excel's CSV in Western "
    "Europe, or save it as UTF-8."
)


def lines(scanner: Scanner) -> Iterator[bytes | Record]:
    """Yield each line, or a skipped record in its place."""
    for number in count(1):
        line = scanner.readline(limits.RECORD_BYTES)
        is_too_long = len(line) == limits.RECORD_BYTES and not line.endswith(b"\n")
        if is_too_long:
            scanner.skip_to(b"\n")
            line = scanner.read(1)
        if not line.endswith(b"\n") and (damage := scanner.take_damage()):
            yield Record(number, skip_reason=damage.reason)
        elif is_too_long:
            yield Record(number, skip_reason="record_too_large")
        elif line:
            yield line
        else:
            return


def text_lines(opened: Opened, not_utf8: str = NOT_UTF8) -> Iterator[str]:
    # A quoted field may span lines, so nothing after a lost line can be trusted.
    for number, line in enumerate(lines(opened.scanner), 1):
        if isinstance(line, Record):
            raise UnreadableError(
                f"{opened.name}, line {number}: {line.skip_reason}. Mend the file, or convert it to "
                "JSONL, where a bad line costs only itself.",
                str(line.skip_reason),
            )
        try:
            yield from (part.decode() for part in line.splitlines(keepends=True))
        except UnicodeDecodeError:
            raise InputError(f"{opened.name}, line {number}: {not_utf8}") from None


def usual_delimiter(name: str) -> str:
    return "\t" if re.search(r"\.tsv\b", name, re.IGNORECASE) else ","


def csv_records(opened: Opened) -> Iterator[Record]:
    source, columns = opened.name, Columns(opened.name, opened.reading)
    rows = delimited.rows(
        source,
        text_lines(opened),
        columns.known,
        opened.options.quotes,
        usual_delimiter(opened.member),
        opened.reading.warn,
    )
    _, header = next(rows, (0, []))
    for field, name in columns.match(tuple(header)).items():
        if header.count(name) > 1:
            raise InputError(
                f"{source} has two columns named '{name}'. Rename the one that is not the {field}."
            )
    header = [
        f"{name}_{header[:at].count(name) + 1}" if name.strip() and name in header[:at] else name
        for at, name in enumerate(header)
    ]
    filled = max((at for at, name in enumerate(header, 1) if name.strip()), default=0)

    def named(number: int, cells: list[str]) -> Row | Record:
        if len(cells) < filled or any(cell.strip() for cell in cells[len(header) :]):
            return Record(number, skip_reason="wrong_column_count")
        return dict(zip(header, cells, strict=False))

    yield from columns.records(
        ((number, named(number, cells)) for number, cells in rows), header, are_cells=True
    )
