"""Removes from a text the spans that the repairs' dbt models chose."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import regex

from fineduck.udfs.edits.editors import WRAPS

# A cut has the `repair` that chose it, and its `first_character` and `last_character`, counted from 1.
Cut = Mapping[str, Any]
_DENSE = r"[\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\uff00-\uff65]"
# Two characters before a wrap, its own first one, and the one after it.
_CLOSE = regex.compile(rf"(?s)(?:{_DENSE}.{_DENSE}|\w[-‐]..|[-\xad].|་..)$")


def without(text: str, cuts: Sequence[Cut], repairs: Collection[str]) -> str:
    """Of the runs of whitespace around a cut, the one with the most line breaks stays.

    A wrap leaves a space, unless it lay within a word or in a script without spaces.
    """
    spans = sorted(
        (cut["first_character"] - 1, cut["last_character"], cut["repair"] == WRAPS)
        for cut in cuts
        if cut["repair"] in repairs
    )
    if not spans:
        return text
    kept: list[str] = []
    gaps: list[str] = []
    done = 0
    for start, end, is_wrap in [*spans, (len(text), len(text), False)]:
        part = text[done:start]
        gaps.append(part[: len(part) - len(part.lstrip())])
        if body := part.strip():
            # In a tie the last run wins, since it has the next line's indentation.
            kept += [max(reversed(gaps), key=_breadth), body]
            gaps = [part[len(part.rstrip()) :]]
        if is_wrap and start >= done and not _CLOSE.search(text[start - 2 : start + 1] + text[end]):
            gaps.append(" ")
        done = max(done, end)
    return "".join(kept[1:])


def _breadth(gap: str) -> tuple[int, bool]:
    return gap.count("\n"), bool(gap)
