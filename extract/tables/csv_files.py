"""CSV and TSV as people save them: any usual delimiter, a title above the header, empty rows."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from fineduck.extract import InputError, limits
from fineduck.extract.io.opened_file import OpenedFile
from fineduck.extract.records import Quotes, Record
from fineduck.extract.tables.columns import Columns, Row
from fineduck.extract.tables.lines import text_lines

DELIMITERS = ",\t;|"
HEADER_WITHIN_LINES = 20
SAMPLE_LINES = 1000
SAMPLE_CHARACTERS = 4 * limits.MIB
# Texts seldom hold these delimiters, so many programs write such files with no quoting at all.
_MAYBE_UNQUOTED = "\t|"
_POSTGRES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "N": ""}

# Counts the wanted columns that a row of cells names, which tells the header from a title above it.
Known = Callable[[list[str]], int]


def usual_delimiter(name: str) -> str:
    return "\t" if re.search(r"\.tsv\b", name, re.IGNORECASE) else ","


def csv_records(opened: OpenedFile) -> Iterator[Record]:
    source, columns = opened.name, Columns(opened.name, opened.context)
    numbered = rows(
        source,
        text_lines(opened),
        columns.known,
        opened.options.quotes,
        usual_delimiter(opened.member),
        opened.context.warn,
    )
    _, header = next(numbered, (0, []))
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
        ((number, named(number, cells)) for number, cells in numbered), header, are_cells=True
    )


def rows(
    source: str,
    lines: Iterator[str],
    known: Known | None,
    quotes: Quotes | None = None,
    usual: str = ",",
    warn: Callable[[str, str], None] = lambda topic, message: None,
) -> Iterator[tuple[int, list[str]]]:
    """Yield the header and then each row, with the number of its first line.

    Without `known`, the first line that is not blank is the header.
    """
    csv.field_size_limit(limits.RECORD_BYTES)
    sample, size = [], 0
    for line in islice(lines, SAMPLE_LINES):
        sample.append(line)
        if (size := size + len(line)) > SAMPLE_CHARACTERS:
            break
    is_whole = size <= SAMPLE_CHARACTERS and len(sample) < SAMPLE_LINES
    title_lines, delimiter = find_header(sample[:HEADER_WITHIN_LINES], known, usual)
    del sample[:title_lines]
    may_be_unquoted = not quotes and delimiter in _MAYBE_UNQUOTED
    if may_be_unquoted and _is_unquoted(sample, delimiter, is_whole):
        quotes = "none"
    if may_be_unquoted and (advice := _about_backslashes(sample, quotes)):
        warn("backslashes", f"the backslashes in {source} are taken as text. {advice}")

    # The number of cells on each line of the current row, as if nothing were quoted.
    widths: list[int] = []

    def measured() -> Iterator[str]:
        for line in chain(sample, lines):
            widths.append(line.count(delimiter) + 1 if line.strip() else 0)
            yield line

    reader = _reader(measured(), delimiter, quotes)
    header: list[str] = []
    number = title_lines + 1
    try:
        for cells in reader:
            filled = list(filter(None, widths))
            if may_be_unquoted and len(filled) > 1 and set(filled) == {len(header)} != {1}:
                raise InputError(
                    f"{source}, line {number}: a quote opens here, and the {len(filled)} lines up to "
                    "its end could be one row or a row each. Say which with --quotes csv or --quotes none."
                )
            if any(map(str.strip, cells)) and cells != header:
                header = header or cells
                yield number, cells
            number += len(widths)
            widths.clear()
    except csv.Error as error:
        raise InputError(
            f"{source}, line {number}: {error}. Quote the field whole, and double the quotes in it; "
            'or use --quotes none if the file quotes nothing, or --quotes backslash if it writes \\".'
        ) from None


def _reader(lines: Iterable[str], delimiter: str, quotes: Quotes | None) -> Iterator[list[str]]:
    if quotes == "none":
        return csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_NONE, skipinitialspace=True)
    if quotes == "postgres":
        return (list(map(_unescaped, cells)) for cells in _reader(lines, delimiter, "none"))
    if quotes == "backslash":
        lines = (
            re.sub(r'\\(["\\])', lambda found: found[1].replace('"', '""'), line) for line in lines
        )
    return csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)


def _unescaped(cell: str) -> str:
    return re.sub(r"\\(.)", lambda found: _POSTGRES.get(found[1], found[1]), cell)


def _about_backslashes(sample: list[str], quotes: Quotes | None) -> str | None:
    if quotes == "none" and any('\\"' in line for line in sample):
        return 'If it writes a quote as \\", as Spark and R do, use --quotes backslash.'
    if 10 * sum("\\n" in line for line in sample) > len(sample):
        return "If it writes a line break as \\n, as PostgreSQL does, use --quotes postgres."
    return None


def _is_unquoted(sample: list[str], delimiter: str, is_whole: bool) -> bool:
    """Whether each line is a whole row, with quotes where no CSV writer would leave them."""
    grid = [line.split(delimiter) for line in sample if line.strip()]
    if len({len(cells) for cells in grid}) != 1 or '"' in sample[0]:
        return False
    try:
        for _ in _reader(sample, delimiter, "csv"):
            pass
    except csv.Error as error:
        return is_whole or "end of data" not in str(error)
    cells = [cell.strip() for cells in grid for cell in cells]
    has_bare = any('"' in cell[1:-1].replace('""', "") for cell in cells)
    return has_bare and len(grid[0]) > 1


def find_header(opening: list[str], known: Known | None, usual: str = ",") -> tuple[int, str]:
    """Return the number of lines above the header, and the delimiter."""
    splits = [
        (at, each, next(csv.reader([line[:65536]], delimiter=each, skipinitialspace=True)))
        for at, line in enumerate(opening)
        for each in dict.fromkeys(usual + DELIMITERS)
        if line.strip()
    ]
    if not splits:
        return 0, usual
    first = splits[0][0]
    if known:
        at, delimiter, cells = max(splits, key=lambda split: known(split[2]))
        if known(cells):
            return at, delimiter
        first = next((at for at, _, cells in splits if len(cells) > 1), first)
    on_line = (split for split in splits if split[0] == first)
    return first, max(on_line, key=lambda split: len(split[2]))[1]
