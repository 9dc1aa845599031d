"""Removes from a text the spans that the repairs' dbt models chose."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

# A cut has the `repair` that chose it, and its `first_character` and `last_character`, counted from 1.
Cut = Mapping[str, Any]


def without(text: str, cuts: Sequence[Cut], repairs: Collection[str]) -> str:
    """Of the runs of whitespace around a cut, the one with the most line breaks stays."""
    spans = sorted(
        (cut["first_character"] - 1, cut["last_character"])
        for cut in cuts
        if cut["repair"] in repairs
    )
    if not spans:
        return text
    starts, ends = [0, *(end for _, end in spans)], [*(start for start, _ in spans), len(text)]
    kept: list[str] = []
    gaps: list[str] = []
    for start, end in zip(starts, ends, strict=True):
        part = text[start:end]
        gaps.append(part[: len(part) - len(part.lstrip())])
        if body := part.strip():
            # In a tie the last run wins, since it has the next line's indentation.
            kept += [max(reversed(gaps), key=lambda gap: gap.count("\n")), body]
            gaps = [part[len(part.rstrip()) :]]
    return "".join(kept[1:])
