"""Joins a PDF's lines into paragraphs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import regex

from fineduck.extract.documents.pdf_headers import ENDS_SENTENCE, WIDE_GAP, without_headers
from fineduck.extract.documents.pdf_lines import Line, is_right_to_left
from fineduck.extract.documents.pdf_rows import UNSPACED

_ITEM = regex.compile(r"(?:[•◦▪■●‣*–—-]|\(?(?:\d{1,2}|[a-z])[.)]|\[\d{1,3}\]) ")
_WORD = regex.compile(r"[\pL\pM]+(?:[-‐][\pL\pM]+)*")
_BROKEN_WORD = regex.compile(r"(?r)([\pL\pM][\pL\pM‐-]{0,60})([-‐\xad])$")


@dataclass(frozen=True)
class _Placed:
    """A line, its column's margins, and whether it follows a gap or starts a column."""

    line: Line
    left: float
    right: float
    follows_gap: bool
    opens_column: bool


def paragraphs_of(pages: list[list[Line]]) -> str:
    """Return the text with a paragraph on each line."""
    spacing = _usual_spacing(pages)
    bodies = without_headers(pages, spacing)
    words = Counter(
        word for page in bodies for line in page for word in _WORD.findall(line.text.casefold())
    )
    placed = [each for page in bodies for each in _placed(_left_to_right(page), spacing)]
    parts = [placed[0].line.text] if placed else []
    for above, below in pairwise(placed):
        text = below.line.text
        if _continues_paragraph(above, below):
            parts[-1] = _ending(parts[-1], text, words)
        else:
            parts[-1] += "\n"
        parts.append(text)
    return "".join(parts).replace("\xad", "")


def _is_same_size(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) <= 0.12 * max(one.size, other.size)


def _usual_spacing(pages: list[list[Line]]) -> float:
    """Return the distance between the lines of a paragraph, in units of the font size."""
    steps = sorted(
        step
        for page in pages
        for above, below in pairwise(page)
        if 0.6 < (step := (above.base - below.base) / below.size) < 3
        and _is_same_size(above, below)
    )
    return steps[len(steps) // 4] if steps else 1.2


def _left_to_right(page: list[Line]) -> list[Line]:
    """Mirror a right-to-left page, so that its lines end on the right too."""
    if is_right_to_left("".join(line.text for line in page[:20])):
        return [replace(line, left=-line.right, right=-line.left) for line in page]
    return page


def _placed(page: list[Line], spacing: float) -> Iterator[_Placed]:
    columns: list[list[Line]] = []
    for line in page:
        above = columns[-1][-1] if columns else None
        if above and line.base < above.base + above.size / 2:
            columns[-1].append(line)
        else:
            columns.append([line])
    for column in columns:
        cuts = [
            at
            for at, (above, below) in enumerate(pairwise(column), 1)
            if above.base - below.base > WIDE_GAP * spacing * max(above.size, below.size)
        ]
        widest = min(line.left for line in column), max(line.right for line in column)
        for start, end in pairwise([0, *cuts, len(column)]):
            block = column[start:end]
            own = min(line.left for line in block), max(line.right for line in block)
            # A quotation is narrower than its column, but a few short lines are a list or verse.
            is_prose = len(block) > 2 and own[1] - own[0] > 0.4 * (widest[1] - widest[0])
            margins = own if is_prose else widest
            for at, line in enumerate(block):
                yield _Placed(line, *margins, at == 0 and start > 0, at == 0 and start == 0)


def _continues_paragraph(above: _Placed, below: _Placed) -> bool:
    """Whether the upper line was wrapped: mainly, whether the next word would not have fitted."""
    one, other = above.line, below.line
    is_lower = other.text[0].islower()
    if below.follows_gap or (not _is_same_size(one, other) and not is_lower):
        return False
    if is_lower and _BROKEN_WORD.search(one.text):
        return True
    width, room = above.right - above.left, above.right - one.right
    first = 2 if UNSPACED.match(other.text) else len(other.text.partition(" ")[0]) + 1
    needed = first * (other.right - other.left) / len(other.text)
    if width < 8 * one.size:
        return False
    if ENDS_SENTENCE.search(one.text) and not is_lower:
        is_indented = other.left - below.left > 0.7 * other.size + max(0, one.left - above.left)
        is_short = below.opens_column and other.right - other.left < width / 2
        is_heading = is_short and not ENDS_SENTENCE.search(other.text)
        is_new = is_indented or is_heading or _ITEM.match(other.text)
        return not (room > needed + other.size or is_new)
    is_list = _ITEM.match(one.text) or room > needed or other.text[0] in "•◦▪■●‣"
    if is_list and _ITEM.match(other.text):
        return False
    return room < needed + (0.35 if is_lower else 0.15) * width


def _ending(text: str, following: str, words: Counter[str]) -> str:
    """Return a wrapped line ready for the next: with a space added, or its hyphen removed.

    A hyphen stays if the document spells the word with one more often than without.
    """
    if UNSPACED.match(text[-1]) and UNSPACED.match(following):
        return text
    if not (broken := _BROKEN_WORD.search(text)):
        return text if regex.search(r"(?r)\w[-‐/]$", text) else text + " "
    tail = _WORD.match(following)
    if not tail or broken[2] == "\xad" or (tail[0][0].isupper() and not broken[1].isupper()):
        return text
    start, end = broken[1].casefold(), tail[0].casefold()
    if words[f"{start}-{end}"] != words[start + end]:
        return text if words[f"{start}-{end}"] > words[start + end] else text[:-1]
    # Each half was counted once at this line break, so a real word has a count above one.
    are_words = min(len(start), len(end)) > 2 and words[start] > 1 and words[end] > 1
    return text if start == end or "-" in start or are_words else text[:-1]
