"""Runs of digits in any script, and the groups that separators cut them into."""

import re
from typing import NamedTuple

_SPACES = "\u00a0\u2007\u2009\u202f\u3000"
_DASHES = "‐‑‒–—−－ー"
# Right-to-left text puts these between groups, to keep them in order.
_INVISIBLE = "\u200b\u200e\u200f\u202a\u202c\u202d\u2060"
_PLAIN = (
    dict.fromkeys(_SPACES + _INVISIBLE, " ")
    | dict.fromkeys(_DASHES, "-")
    | {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
)
_UNUSUAL = re.compile(rf"[{''.join(_PLAIN)}\d](?<![0-9])")
_SEPARATOR = rf"[ ./()\-．／（）{_SPACES}{_DASHES}{_INVISIBLE}]"

# Seven digits or more. Polars and Python read this alike.
RUN = rf"(?:[(（]?[+＋]{_SEPARATOR}{{0,2}}|[(（])?\d(?:{_SEPARATOR}{{0,4}}\d){{6,}}"


class Group(NamedTuple):
    start: int
    end: int
    digits: str
    gap: str
    """The characters between this group and the one before, or the run's start."""


def plain(text: str) -> str:
    """Replace digits and separators by their ASCII forms, one for one, so that positions stay."""
    if text.isascii():
        return text
    return _UNUSUAL.sub(lambda found: _PLAIN.get(found[0]) or str(int(found[0])), text)


def groups(run: str, offset: int) -> list[Group]:
    return [
        Group(offset + found.start(2), offset + found.end(), found[2], found[1])
        for found in re.finditer(r"(?<![^0-9])([^0-9]*+)([0-9]+)", run)
    ]
