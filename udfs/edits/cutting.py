"""Removes from a text the spans that the repairs' dbt models chose."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import regex

from fineduck.udfs.edits.editors import WRAPS

# A cut has the `repair` that chose it, and its `first_character` and `last_character`, counted from 1.
Cut = Mapping[str, Any]
_DENSE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
_DIVIDER = regex.compile(r"\w[-‐]|.་")


def without(text: str, cuts: Sequence[Cut], repairs: Collection[str]) -> str:
    """Of the runs of whitespace around a cut, the one with the most line breaks stays."""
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
        if is_wrap and start >= done and _needs_space(text, start, end):
            gaps.append(" ")
        done = max(done, end)
    return "".join(kept[1:])


def _breadth(gap: str) -> tuple[int, bool]:
    return gap.count("\n"), bool(gap)


def _needs_space(text: str, start: int, end: int) -> bool:
    """Whether the wrap `text[start:end]` lies between words, in a script that parts them by spaces."""
    if text[start] in "-\xad" or _DIVIDER.match(text, max(start - 2, 0), start):
        return False
    return text[start] == " " or not _DENSE.search(text, max(start - 12, 0), end + 12)
