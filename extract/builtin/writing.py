"""From the chosen lines to a text to train on."""

import re

from extract.builtin import lines, lists, tags
from extract.builtin.compiled import Array

_RAISED, _NOTE, _LOWERED, _LEVEL, _NEXT_CELL = map(
    chr, (lines.RAISED, lines.NOTE, lines.LOWERED, lines.LEVEL, lines.NEXT_CELL)
)
_HEIGHTS = _RAISED + _NOTE + _LOWERED + _LEVEL
_SHIFTED = re.compile(f"([{_HEIGHTS}])([^{_HEIGHTS}{_NEXT_CELL}\n]*)")
_PLAIN = "0123456789+-−–=()"
_SCRIPTS = {
    _RAISED: ("^", str.maketrans(_PLAIN, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")),
    _LOWERED: ("_", str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")),
}
_FOOTNOTE = re.compile(r"\[[^\]]{1,30}\]|[\[(]?[\d*†‡,–-]{1,9}[\])]?")
# Raised letters that end an ordinal or an abbreviation: 1st, 2e, 3ª, XIXe, Mme, no. But 2^n, e^ix.
_ENDING = re.compile(r"(\d|[^\W\d]{2}|[A-Zn])\.?\x01([aeors]|[^\W\dijknmx]|[^\W\d]{2,4})\.?$")
# Brackets around a note's link.
_BRACKETED_NOTE = re.compile(f"{_RAISED}\\[{_NOTE}[^{_HEIGHTS}]{{1,9}}{_RAISED}]")
_OWN_MARKER = re.compile(r"[-–—•·▪●*✓✔]|\(?\w{1,3}[.)] |\d+[、．）]")
_ROMAN = list(zip(
    "m cm d cd c xc l xl x ix v iv i".split(), (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1), strict=True
))  # fmt: skip
DEEPEST_INDENT = 4
LONGEST_SCRIPT = 30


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
            label = "" if _OWN_MARKER.match(line) else _label(marker, number)
            line = "  " * min(depth - outermost, DEEPEST_INDENT) + label + line
        found.append(line)
    return "\n".join(filter(None, found))


def unmarked(text: str) -> str:
    for mark in _HEIGHTS:
        text = text.replace(mark, "")
    return text.replace(_NEXT_CELL, " ")


def plain(line: str, roles: int) -> str:
    """Return a line without its marks, and without spaces at its ends but for a code's indentation."""
    if roles & tags.IN_ROW:
        line = " | ".join(filter(None, (cell.strip() for cell in line.split(_NEXT_CELL))))
    if _RAISED in line or _LOWERED in line or _NOTE in line:
        line = _SHIFTED.sub(_shifted, _BRACKETED_NOTE.sub("", line))
    if "\n" in line:
        return "\n".join(map(str.rstrip, line.split("\n"))).strip("\n")
    return line.rstrip() if roles & (tags.PRE | tags.CODE) else line.strip()


def _shifted(found: re.Match[str]) -> str:
    height, whole = found.groups()
    text = whole.strip()
    if height == _LEVEL or len(text) > LONGEST_SCRIPT or not text:
        return whole
    before = found.string[max(found.start() - 3, 0) : found.start()]
    gap = whole[len(whole.rstrip()) :]
    if height != _LOWERED and _FOOTNOTE.fullmatch(text) and (height == _NOTE or text[0] == "["):
        return "" if before.endswith(" ") else gap
    if height == _NOTE:
        return whole
    sign, table = _SCRIPTS[height]
    if not text.strip(_PLAIN):
        return text.translate(table) + gap
    if not before.strip() or before.endswith(" ") or not any(map(str.isalnum, text)):
        return whole
    if text.upper() in {"TM", "SM"} or _ENDING.search(before + height + text):
        return whole
    return sign + (text if text.isalnum() or text[0] + text[-1] == "()" else f"({text})") + gap


def _label(marker: int, number: int) -> str:
    kind, label = chr(marker), str(number)
    if marker == lists.BULLET:
        return "- "
    if kind in "aA" and 0 < number <= 26:
        label = chr(marker + number - 1)
    elif kind in "iI" and 0 < number < 4000:
        label = ""
        for letters, value in _ROMAN:
            count, number = divmod(number, value)
            label += count * (letters if kind == "i" else letters.upper())
    return f"{label}. "
