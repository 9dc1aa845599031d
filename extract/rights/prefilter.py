"""A quick search of a page's bytes for opt-outs and licences, which spares most pages a parse."""

import re
from typing import NamedTuple

import numpy as np

from fineduck.extract.html.builtin.compiled import Array, inlined, kernel, widened
from fineduck.extract.rights.vocabulary import NATIVE_NAMES

# A cue is a string to search for, in any case. The search steps two bytes at a time and compares
# four, so each cue needs five bytes or more.
_ENDS = "\"' ,;>/<).-\n\r\t"
_SPACES = (" ", "-", "_", "\n", "\r", "\xa0", "&nbsp;")
_OF_METAS = ["obots", "tdm-reservation", *(f"noai{end}" for end in _ENDS)]
_OF_LICENCES = [
    *("eativecommons", "icense", "icence", "gnu.org/", "izenz für freie", *NATIVE_NAMES),
    *(f"eative{space}common" for space in _SPACES),
    *(f"cc{space}by" for space in _SPACES),
    *(f"gfdl{end}" for end in _ENDS),
    *(f"{start}cc0{end}" for start in " >" for end in " )<.,"),
]
_LICENCE = re.compile(
    rb"(?<!fa-)creative.{0,6}common|licensebuttons|gfdl\b|r freie dok|gnu\.org/(?:lic|copyl)"
    rb"|(?:rel|name|property|itemprop) ?= ?[\"']?[\w .:]{0,30}licen[sc]e|\"license\" ?:"
    rb"|(?:documentation|government|mit|apache)[ -]licen|licence ouverte"
    rb"|[\s(\[>\"'\x80-\xff]cc(?:.{1,6}by|0)|" + "|".join(NATIVE_NAMES).encode(),
    re.DOTALL,
)
_ENDS_CODE = re.compile(rb"(?i)</script|</style|ld\+json")
_MOST_HINTS, _MOST_IN_CODE = 12, 20

_WORDS = _OF_METAS + _OF_LICENCES
_CUES = np.array(
    [[byte | 32 for byte in word.encode()] + [0] * (32 - len(word.encode())) for word in _WORDS],
    np.uint8,
)


def _pair_table() -> Array:
    """Map two bytes to bits: low ones for the cues that they may start, high ones to continue."""
    table = np.zeros(1 << 16, np.uint16)
    for cue in _CUES.tolist():
        for at in (0, 1):
            bit = (cue[0] + cue[1] + 3 * at) % 8
            table[cue[at] | cue[at + 1] << 8] |= 1 << bit
            table[cue[at + 2] | cue[at + 3] << 8] |= 256 << bit
    return table.take(np.arange(1 << 16) | 0x2020)


_PAIRS = _pair_table()


class Cues(NamedTuple):
    """Meta tags with opt-outs all end before the byte `metas_end`, which is 0 if there are none.

    Each mention of a licence contains one of the `hints`, in the same case.
    """

    metas_end: int
    hints: set[str]


@inlined
def _stands_at(page: Array, at: int, cues: Array, cue: int) -> bool:
    size = 0
    while cues[cue, size] and 0 <= at + size < len(page):
        if page[at + size] | 32 != cues[cue, size]:
            break
        size += 1
    return bool(cues[cue, size] == 0)


@kernel
def _next_cue(page: Array, pairs: Array, table: Array, cues: Array, start: int) -> tuple[int, int]:
    """Return the next cue's place and number, or -1."""
    opened = 0
    for pair in range(np.uint64((start + 1) // 2), np.uint64(len(pairs))):
        bits = widened(table[pairs[pair]])
        if opened & bits >> 8:
            for at in range(max(2 * widened(pair) - 3, start), 2 * widened(pair) - 1):
                for cue in range(len(cues)):
                    if page[at] | 32 == cues[cue, 0] and _stands_at(page, at, cues, cue):
                        return at, cue
        opened = bits
    return -1, -1


def find(page: bytes) -> Cues:
    """`page` is in UTF-8 or Windows-1252."""
    views = np.frombuffer(page, np.uint8), np.frombuffer(page, np.uint16, len(page) // 2)
    metas_end, in_code, hints = 0, 0, set[str]()
    at, cue = _next_cue(*views, _PAIRS, _CUES, 0)
    while at >= 0:
        if cue < len(_OF_METAS):
            tag = page.rfind(b"<", max(at - 10_000, 0), at)
            if at >= metas_end and page[tag : tag + 5].lower() == b"<meta":
                metas_end = page.find(b"<", at) + 1 or len(page)
        elif len(hints) < _MOST_HINTS:
            word = _WORDS[cue]
            hint = word if word in NATIVE_NAMES else page[at : at + 5].decode(errors="ignore")
            hint = re.split("[&<]|[^ -\uffff]", hint.lstrip(" >"))[0]
            if hint not in hints and _LICENCE.search(page[max(at - 48, 0) : at + 32].lower()):
                if in_code < _MOST_IN_CODE and _is_in_code(page, at):
                    in_code += 1
                else:
                    hints.add(hint)
        at, cue = _next_cue(*views, _PAIRS, _CUES, at + 1)
    return Cues(metas_end, hints)


def _is_in_code(page: bytes, at: int) -> bool:
    """Whether this place is in a script or a style, which often carries a licence of its own."""
    start = max(page.rfind(b"<script", 0, at), page.rfind(b"<style", 0, at))
    return start >= 0 and not _ENDS_CODE.search(page, start, at)
