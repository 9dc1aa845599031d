"""The lines of a JSONL, CSV or text file, within the size limit of a record."""

from collections.abc import Iterator
from itertools import count

from fineduck.extract import InputError, UnreadableError, limits
from fineduck.extract.io.opened_file import OpenedFile
from fineduck.extract.io.scanner import Scanner
from fineduck.extract.records import Record

NOT_UTF8 = (
    "not UTF-8. Name its encoding, such as --encoding windows-1252 for Excel's CSV in Western "
    "Europe, or save it as UTF-8."
)


def byte_lines(scanner: Scanner) -> Iterator[bytes | Record]:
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


def text_lines(opened: OpenedFile, not_utf8: str = NOT_UTF8) -> Iterator[str]:
    """Raise at a damaged line: a quoted field may span lines, so later ones cannot be trusted."""
    for number, line in enumerate(byte_lines(opened.scanner), 1):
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
