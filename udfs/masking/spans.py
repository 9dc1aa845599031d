"""The places in a text that are to be replaced."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

# A replacement changes what stands next to its neighbours, so a changed text is read again.
MOST_PASSES = 8


class Span(NamedTuple):
    start: int
    end: int
    kind: str
    replacement: str


def replaced(text: str, spans: Iterable[Span], counts: Counter[str]) -> str:
    """Add to `counts` what was changed. A span that overlaps an earlier one is skipped."""
    pieces, done = [], 0
    for start, end, kind, replacement in spans:
        if start >= done and text[start:end] != replacement:
            pieces += [text[done:start], replacement]
            counts[kind] += 1
            done = end
    return "".join([*pieces, text[done:]]) if pieces else text
