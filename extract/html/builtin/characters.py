"""Kinds of characters, by their Unicode properties, so that features mean the same in any script."""

import numpy as np
import regex

from fineduck.extract.html.builtin.compiled import Array, inlined

# A later pattern overrides an earlier one. What none matches is a symbol.
_PATTERNS = [
    r"\p{L}\p{M}\p{Cf}",
    r"\p{Lu}",
    r"\p{Han}\p{Hiragana}\p{Katakana}",
    r"\p{Hangul}",
    r"\p{N}",
    r"\p{Sc}%",
    r"\p{Terminal_Punctuation}",
    r"\p{Sentence_Terminal}",
    r":：",
    r"…",
    r"\p{Pd}",
    r"\p{Quotation_Mark}",
    r"(\[（【)\]）】",
    r"|/\\<>›·•→｜",
    r"©®™@",
    r"\s",
    r"\x00-\x08\x0e-\x1f\x7f-\x9f\xad\ufeff\p{Co}",
]
(
    SYMBOL, LETTER, CAPITAL, WIDE, SYLLABLE, DIGIT, CURRENCY, COMMA, STOP, COLON, ELLIPSIS, DASH,
    QUOTE, BRACKET, SEPARATOR, CREDIT, SPACE, UNSEEN,
) = range(len(_PATTERNS) + 1)  # fmt: skip
COUNT = UNSEEN + 1
# A character's weight in a line's size: a Han character says as much as about three letters.
WIDTHS = np.array([{WIDE: 3, SYLLABLE: 2, UNSEEN: 0}.get(kind, 1) for kind in range(COUNT)])


def _table() -> Array:
    points = np.arange(0x10000, dtype=np.uint32)
    plane, kinds = points.tobytes().decode("utf-32-le", "replace"), np.zeros(len(points), np.uint8)
    for kind, pattern in enumerate(_PATTERNS, 1):
        for run in regex.finditer(f"[{pattern}]+", plane):
            kinds[run.start() : run.end()] = kind
    return kinds


_KINDS = _table()


@inlined
def kind_of(point: int) -> int:
    if point < len(_KINDS):
        return int(_KINDS[point])
    return LETTER if point < 0x1F000 else WIDE if 0x20000 <= point < 0x40000 else SYMBOL
