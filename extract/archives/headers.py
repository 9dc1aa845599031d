"""The first line and header fields of a WARC record or an HTTP response.

The result is that of warcio's parser, which is slower. Each page has two such heads.
"""

from io import BytesIO
from typing import NamedTuple


class Head(NamedTuple):
    """`named` maps each lower-case name to its first value. `size` is the length in bytes."""

    first_line: str
    fields: list[tuple[str, str]]
    named: dict[str, str]
    size: int


def read_head(block: bytes) -> Head:
    stream = BytesIO(block)
    first_line = _decoded(stream.readline())
    rows: list[tuple[str, str, str]] = []
    while line := _decoded(stream.readline()):
        if line[0] in " \t" and rows:
            name, colon, value = rows.pop()
            rows.append((name, colon, value + line))
        else:
            name, colon, value = line.partition(":")
            rows.append((name.rstrip(" \t"), colon, value.lstrip()))
    fields = [(name, value) for name, colon, value in rows if colon]
    named = {name.lower(): value for name, value in reversed(fields)}
    return Head(first_line, fields, named, stream.tell())


def _decoded(line: bytes) -> str:
    try:
        return line.decode().rstrip()
    except UnicodeDecodeError:
        return line.decode("latin-1").rstrip()
