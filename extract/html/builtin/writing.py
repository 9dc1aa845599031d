"""Writes the chosen lines as text, with their lists' bullets and numbers."""

import re

from fineduck.extract.html.builtin import lines, lists, superscripts, tags
from fineduck.extract.html.builtin.compiled import Array

_NEXT_CELL = chr(lines.NEXT_CELL)
_OWN_BULLET = re.compile(r"[•▪●✓✔]|[-–—·*] ")
_RULE = re.compile(r"[-_=*~—─ ]{4,}")
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
DEEPEST_INDENT = 4


def written(text: str, chosen: Array, markers: Array) -> str:
    """`chosen` are rows of `lines.LINE` into `text`, and `markers` are theirs."""
    found, outermost = [], 0
    for start, end, roles, (marker, number, depth) in zip(
        chosen["start"].tolist(),
        chosen["end"].tolist(),
        chosen["roles"].tolist(),
        markers.tolist(),
        strict=True,
    ):
        line = plain(text[start:end], roles)
        if marker and line:
            # A list that only frames the text indents nothing.
            outermost = min(outermost or depth, depth)
            label = _label(marker, number)
            if _OWN_BULLET.match(line) if marker == lists.BULLET else line.startswith(label):
                label = ""
            elif "\n" in line:
                label = label.rstrip() + "\n"
            line = "  " * min(depth - outermost, DEEPEST_INDENT) + label + line
        if roles & tags.PRE or not _RULE.fullmatch(line):
            found.append(line)
    return "\n".join(filter(None, found))


def plain(line: str, roles: int) -> str:
    """Resolve a line's control marks, and strip its spaces, except the indentation of code."""
    line = superscripts.written(line)
    if roles & tags.IN_ROW:
        line = " | ".join(filter(None, (cell.strip() for cell in line.split(_NEXT_CELL))))
    if "\n" in line:
        return "\n".join(map(str.rstrip, line.split("\n"))).strip("\n")
    return line.rstrip() if roles & (tags.PRE | tags.CODE) else line.strip()


def _label(marker: int, number: int) -> str:
    kind, label = chr(marker), str(number)
    if marker == lists.BULLET:
        return "- "
    if kind in "aA" and 0 < number <= 26:
        label = chr(marker + number - 1)
    elif kind in "iI" and 0 < number < 4000:
        label = ""
        for letters, value in _ROMAN.items():
            count, number = divmod(number, value)
            label += count * (letters if kind == "i" else letters.upper())
    return f"{label}. "
