"""Groups a page's glyphs, which come in the order of drawing, into rows."""

import heapq
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise, product
from typing import NamedTuple

import regex

# In units of the font size: a glyph's shadow is nearer than SHADOW, and a piece of the same row is
# nearer than NEAR.
SHADOW, NEAR = 0.15, 0.6
DOWNWARDS = 6  # as a glyph's `turn`
# Searches stop at so many candidates: enough for real pages, and a crafted one cannot stall them.
_MOST_NEIGHBOURS = 16

UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
    r"\u3000-\u303fー\uff00-\uff60“”]"
)
# TeX draws an accent, and then the letter under it.
_ACCENTS = {"`": "\u0300", "ˆ": "\u0302", "ˇ": "\u030c"} | {
    accent: unicodedata.normalize("NFKD", accent)[1] for accent in "´˜¨˚˘¯˙˝¸˛"
}


class Glyph(NamedTuple):
    """`base` is the baseline's height, and `turn` the text's direction in eighths of a circle."""

    text: str
    left: float
    right: float
    base: float
    size: float
    turn: int = 0


@dataclass
class _Row:
    glyphs: list[Glyph]
    left: float
    right: float
    base: float
    size: float


def extent(glyphs: list[Glyph]) -> tuple[float, float]:
    return min(glyph.left for glyph in glyphs), max(glyph.right for glyph in glyphs)


def rows_of(glyphs: list[Glyph]) -> list[list[Glyph]]:
    glyphs = _downwards_if_stacked(glyphs)
    # Text in another direction than most of the page's is a watermark or a stamp.
    turns = Counter(glyph.turn for glyph in glyphs)
    usual = max(turns, key=turns.__getitem__, default=0)
    runs = _runs(_without_shadows(glyph for glyph in glyphs if glyph.turn == usual))
    return [_in_order(row.glyphs) for row in _with_drop_caps(_merged_into_rows(runs)) if row.glyphs]


def _downwards_if_stacked(glyphs: list[Glyph]) -> list[Glyph]:
    """Rotate vertical Chinese or Japanese that is drawn as upright letters, one below another."""
    stacked = sum(
        abs(one.left - other.left) < one.size / 4
        and 0.8 < (one.base - other.base) / one.size < 1.3
        and bool(UNSPACED.match(one.text))
        for one, other in pairwise(glyphs)
    )
    if 2 * stacked <= len(glyphs):
        return glyphs
    return [_turned_down(glyph) if glyph.turn == 0 else glyph for glyph in glyphs]


def _turned_down(glyph: Glyph) -> Glyph:
    text, left, _, base, size, _ = glyph
    return Glyph(text, -base - 0.9 * size, -base + 0.1 * size, left, size, DOWNWARDS)


def _without_shadows(glyphs: Iterable[Glyph]) -> Iterator[Glyph]:
    """Drop the second of two glyphs drawn almost in one place, for bold type or a shadow."""
    drawn: dict[tuple[str, float, float], list[Glyph]] = {}
    for glyph in glyphs:
        x, y = glyph.left / glyph.size, glyph.base / glyph.size
        across, up = ({(at - SHADOW) // 0.5, (at + SHADOW) // 0.5} for at in (x, y))
        reach = min(SHADOW * glyph.size, (glyph.right - glyph.left) / 2)
        if not any(
            abs(other.left - glyph.left) < reach and abs(other.base - glyph.base) < reach
            for cell in product([glyph.text], across, up)
            for other in drawn.get(cell, [])[:_MOST_NEIGHBOURS]
        ):
            drawn.setdefault((glyph.text, x // 0.5, y // 0.5), []).append(glyph)
            yield glyph


def _runs(glyphs: Iterable[Glyph]) -> Iterator[list[Glyph]]:
    """Split the glyphs where the baseline moves, and combine accents with their letters."""
    run: list[Glyph] = []
    for glyph in glyphs:
        small, large = sorted([glyph.size, (run or [glyph])[0].size])
        if run and abs(glyph.base - run[0].base) > min(0.7 * large, small):
            yield run
            run = []
        if run and (accented := _accented(run[-1], glyph) or _accented(glyph, run[-1])):
            run[-1] = accented
        else:
            run.append(glyph)
    yield run


def _accented(accent: Glyph, letter: Glyph) -> Glyph | None:
    if accent.text in _ACCENTS and letter.left < (accent.left + accent.right) / 2 < letter.right:
        text = letter.text.replace("ı", "i") + _ACCENTS[accent.text]
        return letter._replace(text=unicodedata.normalize("NFC", text))
    return None


def _merged_into_rows(runs: Iterable[list[Glyph]]) -> list[_Row]:
    """Join adjacent runs on one baseline: some programs draw a line's links or italics later."""
    rows: list[_Row] = []
    levels: defaultdict[float, list[_Row]] = defaultdict(list)
    for run in filter(None, runs):
        left, right = extent(run)
        base, size = run[len(run) // 2].base, run[len(run) // 2].size
        beside = (
            row
            for step in (0, -1, 1)
            for row in levels[base // 1 + step][-_MOST_NEIGHBOURS:]
            if abs(row.base - base) < 0.1 * size
            and max(row.left - right, left - row.right) < NEAR * min(size, row.size)
        )
        if found := next(beside, None):
            found.glyphs += run
            found.left, found.right = min(found.left, left), max(found.right, right)
        else:
            rows.append(_Row(run, left, right, base, size))
            levels[base // 1].append(rows[-1])
    return rows


def _with_drop_caps(rows: list[_Row]) -> list[_Row]:
    """Move a large first letter, whose baseline is lower, to the row with the rest of its word."""
    initials = [
        row
        for row in rows
        if len(row.glyphs) <= 3 and any(glyph.text.isupper() for glyph in row.glyphs)
    ]
    for initial in sorted(initials, key=lambda row: -row.size)[:_MOST_NEIGHBOURS]:
        beside = (
            row
            for row in rows
            if row.glyphs
            and 1.8 * row.size < initial.size
            and abs(row.left - initial.right) < 1.5 * row.size
            and -row.size < row.base - initial.base < 0.8 * initial.size
        )
        if first := max(beside, key=lambda row: row.base, default=None):
            place = (first.left, first.left, first.base, first.size)
            first.glyphs[:0] = [Glyph("".join(glyph.text for glyph in initial.glyphs), *place)]
            initial.glyphs = []
    return rows


def _in_order(row: list[Glyph]) -> list[Glyph]:
    """Put pieces that were drawn later into their gaps, unless they would cover other letters."""
    cuts = [
        at for at, (one, other) in enumerate(pairwise(row), 1) if other.left < one.left - one.size
    ]
    if not cuts:
        return row
    pieces = [row[start:end] for start, end in pairwise([0, *cuts, len(row)])]
    merged = list(heapq.merge(*pieces, key=lambda glyph: glyph.left))
    return merged if _overlaps(merged) < _overlaps(row) else row


def _overlaps(row: list[Glyph]) -> int:
    return sum(other.left < (one.left + one.right) / 2 for one, other in pairwise(row))
