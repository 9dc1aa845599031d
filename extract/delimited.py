"""CSV and TSV as people save them: any usual delimiter, a title above the header, empty rows."""

import csv
from collections.abc import Callable, Iterator
from itertools import chain, islice

from extract import InputError, limits

DELIMITERS = ",\t;|"
HEADER_WITHIN_LINES = 20

# How many of the wanted columns these cells name.
Known = Callable[[list[str]], int]


def rows(source: str, lines: Iterator[str], known: Known | None) -> Iterator[tuple[int, list[str]]]:
    """Yield the header and then each row, with its first line. Without `known`, there is no title."""
    csv.field_size_limit(limits.RECORD_BYTES)
    opening = list(islice(lines, HEADER_WITHIN_LINES))
    title_lines, delimiter = _find_header(opening, known)
    rest = chain(opening[title_lines:], lines)
    reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
    header: list[str] = []
    number = title_lines + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)) and cells != header:
                header = header or cells
                yield number, cells
            number = title_lines + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{source}, line {number}: {error}. Quote the field whole, and double the quotes in it."
        ) from None


def _find_header(opening: list[str], known: Known | None) -> tuple[int, str]:
    splits = [
        (
            at,
            delimiter,
            next(csv.reader([line[:65536]], delimiter=delimiter, skipinitialspace=True)),
        )
        for at, line in enumerate(opening)
        for delimiter in DELIMITERS
        if line.strip()
    ]
    if not splits:
        return 0, ","
    first = splits[0][0]
    if known:
        at, delimiter, cells = max(splits, key=lambda split: known(split[2]))
        if known(cells):
            return at, delimiter
        first = next((at for at, _, cells in splits if len(cells) > 1), first)
    return max((split for split in splits if split[0] == first), key=lambda split: len(split[2]))[
        :2
    ]
