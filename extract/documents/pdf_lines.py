"""Turns rows of glyphs into lines of text, in reading order and with spaces between words."""

import re
import unicodedata
from bisect import bisect
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

import regex

from fineduck.extract.documents.pdf_rows import UNSPACED, Glyph, extent, rows_of

# Many PDFs draw no spaces, so a gap this wide, in units of the font size, separates words: in a row
# without spaces, in one with them, and in a script that is written without them.
WORD_GAP, GAP_AMONG_SPACES, GAP_IN_UNSPACED = 0.15, 0.3, 0.8

_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_LEFT_TO_RIGHT = regex.compile(r"\p{Bidi_Class=L}")
_PRESENTATION_FORMS = regex.compile("[\u2f00-\u2fdf\ufb00-\ufdfb\ufe70-\ufefc]+")
_UNKNOWN = r"[\x00-\x08\x0e-\x1f\ufffd\uffff\p{Co}\p{Cs}]++"
# A glyph without a character becomes U+FFFD in a word (the first group), where it was a letter or a
# ligature. Elsewhere it was a symbol, and is dropped.
_NO_CHARACTER = regex.compile(
    rf"((?<=\p{{L}}[\p{{L}}\p{{M}}]){_UNKNOWN}|{_UNKNOWN}(?=[\p{{Ll}}\p{{Lo}}\p{{M}}]{{2}}))|{_UNKNOWN}"
)
# A left-to-right run in right-to-left text, as a pattern over the codes that `_direction` gives. It
# includes only brackets that also close within it.
_FORWARD_RUN = r"L(?:[SO]*+(?:[LN]|\([^R()]*+\)))*+|N+(?:SN+)*"
_JOINERS = {"\u200c", "\u200d"}
_MIRRORED = str.maketrans("()[]«»", ")(][»«")


@dataclass(frozen=True)
class Line:
    text: str
    left: float
    right: float
    base: float
    size: float


def lines_of(glyphs: list[Glyph]) -> list[Line]:
    lines, is_rtl = [], is_right_to_left("".join(glyph.text for glyph in glyphs))
    has_spaces = 20 * sum(glyph.text == " " for glyph in glyphs) > len(glyphs)
    for row in rows_of(glyphs):
        visible = [glyph for glyph in row if glyph.text.strip()]
        if text := _cleaned(_in_reading_order(row, is_rtl, has_spaces)):
            base = median_low(each.base for each in visible)
            size = median_low(each.size for each in visible)
            lines.append(Line(text, *extent(visible), base, size))
    return lines


def is_right_to_left(text: str) -> bool:
    return len(_RIGHT_TO_LEFT.findall(text)) > len(_LEFT_TO_RIGHT.findall(text))


def _spaced(row: list[Glyph], page_has_spaces: bool) -> list[str]:
    usual = GAP_AMONG_SPACES if any(glyph.text == " " for glyph in row[:-1]) else WORD_GAP
    # The gaps in a letter-spaced heading are no spaces.
    if page_has_spaces and all(b.left - a.right > 0.05 * b.size for a, b in pairwise(row)):
        usual = GAP_IN_UNSPACED
    texts: list[str] = []
    reached = row[0].left if row else 0
    for glyph in row:
        gap = (glyph.left - reached) / glyph.size
        is_unspaced = (
            gap > usual and texts and UNSPACED.match(texts[-1]) and UNSPACED.match(glyph.text)
        )
        if gap > (GAP_IN_UNSPACED if is_unspaced else usual) or gap < -3:
            texts.append(" ")
        texts.append(glyph.text)
        reached = glyph.right if gap < -3 else max(reached, glyph.right)
    return texts


def _in_reading_order(row: list[Glyph], page_is_rtl: bool, has_spaces: bool) -> str:
    whole = "".join(glyph.text for glyph in row)
    # A line of Latin letters that ends an Arabic sentence has its full stop on the left.
    if not (_RIGHT_TO_LEFT.search(whole) or (page_is_rtl and whole.startswith("."))):
        return "".join(_spaced(row, has_spaces))
    texts = _spaced(_with_their_marks(row), has_spaces)
    kinds = "".join(map(_direction, texts))
    if not (page_is_rtl or is_right_to_left(whole)):
        return "".join(_reversed_runs(texts, kinds, r"R(?:[^L]*R)?"))
    text = "".join(_reversed_runs(texts, kinds, _FORWARD_RUN)[::-1])
    # Right-to-left text that was typeset as left-to-right has its full stop at the wrong end.
    text = re.sub(r"^([.،؛:!؟])([^\W\d].*)", r"\2\1", text)
    # Some programs store the bracket that is drawn, and some the one that is meant.
    return text.translate(_MIRRORED) if regex.search(r"(?<!\S)[)\]»]\w", text) else text


def _with_their_marks(row: list[Glyph]) -> list[Glyph]:
    """Return the letters from left to right, each with the vowel marks that stand over it."""
    marks = [glyph for glyph in row if regex.fullmatch(r"\pM+", glyph.text)]
    letters = [glyph for glyph in row if not regex.fullmatch(r"\pM+|[\u200c\u200d]", glyph.text)]
    letters.sort(key=lambda glyph: glyph.left)
    starts = [letter.left for letter in letters]
    for mark in marks if letters else ():
        at = max(0, bisect(starts, (mark.left + mark.right) / 2 + 0.1 * mark.size) - 1)
        letters[at] = letters[at]._replace(text=letters[at].text + mark.text)
    # A joiner has no width, so it starts where the letter on its right does, but for rounding.
    joiners = [
        glyph._replace(left=glyph.left - 0.1 * glyph.size, right=glyph.left)
        for glyph in row
        if glyph.text in _JOINERS
    ]
    return sorted(letters + joiners, key=lambda glyph: glyph.left)


def _direction(text: str) -> str:
    """R and L are the directions, N a digit, S what joins digits, and O anything else."""
    if text in {"(", ")"}:
        return text
    if text[:1].isdigit():
        return "N"
    if _RIGHT_TO_LEFT.search(text):
        return "R"
    return "L" if _LEFT_TO_RIGHT.search(text) else "S" if text in set(".,:/-٫٬") else "O"


def _reversed_runs(texts: list[str], kinds: str, pattern: str) -> list[str]:
    turned = list(texts)
    for run in regex.finditer(pattern, kinds):
        turned[run.start() : run.end()] = texts[run.start() : run.end()][::-1]
    return turned


def _cleaned(line: str) -> str:
    line = _PRESENTATION_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), line)
    # Word draws its bullets with a symbol font.
    line = regex.sub(r"^\s*\p{Co}\s", "• ", line)
    return " ".join(_NO_CHARACTER.sub(lambda found: "\ufffd" if found[1] else "", line).split())
