"""Writes superscripts and subscripts so that they keep their meaning: 10⁸, H₂O, 2^n, 1st."""

import re

import regex

from fineduck.extract.html.builtin import lines

LONGEST = 30
_RAISED, _LOWERED, _BACK, _NOTE = map(chr, (lines.RAISED, lines.LOWERED, lines.BACK, lines.NOTE))
_INNERMOST = re.compile(f"([{_RAISED}{_LOWERED}])([^{_RAISED}{_LOWERED}{_BACK}]*)(?:{_BACK}|\\Z)")
_PLAIN, _HIGH, _LOW = "0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎"
_SCRIPTS = {
    _RAISED: ("^", str.maketrans(_PLAIN, _HIGH)),
    _LOWERED: ("_", str.maketrans(_PLAIN, _LOW)),
}
# Raised letters that end an ordinal or an abbreviation: 1st, 2e, 1-й, XIXe, Mme, Dr. But 2^p, e^ix.
_ENDING = regex.compile(
    rf"(\d{_RAISED}[aeo]|(\p{{L}}\p{{L}}|[A-Zn])\.?{_RAISED}[eor]"
    rf"|(\d|\p{{L}}\p{{L}}|[A-Zn])\.?{_RAISED}-?(\p{{Ll}}{{2,5}}|[\p{{L}}--\p{{ASCII}}--\p{{Greek}}]))\.?$",
    regex.V1,
)


def written(line: str) -> str:
    if _RAISED not in line and _LOWERED not in line:
        return line
    # One may lie within another.
    return unmarked(_INNERMOST.sub(_shifted, _INNERMOST.sub(_shifted, line)))


def unmarked(text: str) -> str:
    for mark in (_RAISED, _LOWERED, _BACK, _NOTE):
        text = text.replace(mark, "")
    return text


def _shifted(found: re.Match[str]) -> str:
    height, is_link, whole = found[1], _NOTE in found[2], found[2].replace(_NOTE, "")
    text, before = whole.strip(), found.string[max(found.start() - 3, 0) : found.start()]
    if not 0 < len(text) <= LONGEST or "\n" in whole or chr(lines.NEXT_CELL) in whole:
        return whole
    # A footnote's number is dropped, since it would read as a power.
    if height == _RAISED and (is_link or (text[0] == "[" and text[-1] == "]")):
        return ""
    sign, table = _SCRIPTS[height]
    if not text.strip(_PLAIN + _HIGH + _LOW):
        return text.translate(table)
    has_base = before[-1:].strip(f" {_RAISED}{_LOWERED}{chr(lines.NEXT_CELL)}")
    is_sign = not any(map(str.isalnum, text)) or text.upper() in {"TM", "SM"}
    if is_sign or not has_base or _ENDING.search(before + height + text):
        return whole
    is_followed = found.string[found.end() : found.end() + 1].isalnum()
    is_word = text.isalnum() and not set(text) & set(_HIGH + _LOW) and not is_followed
    is_one = is_word or text[0] + text[-1] == "()"
    return sign + (text if is_one else f"({text})")
