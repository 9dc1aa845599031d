"""Finds the line breaks that only wrap a paragraph, as in books and e-mails.

A wrapped line is full: the next line's first word would not have fitted. Lines of verse may be
alike in length too, but most end in punctuation or are followed by a capital.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import regex

from fineduck.udfs.metrics.pieces import Pieces
from fineduck.udfs.metrics.prose import LEAST_WRAPPED, Groups

# Longer lines are whole paragraphs.
_WIDEST = 200
# In proportional type, a full line may have this share of the widest one's characters.
_NEARLY_FULL = 0.85
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:-[\p{L}\p{M}]+)*")
_FIRST_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[^ \t\r\n]*")
_BROKEN_WORD = regex.compile(r"(?r)[\p{L}\p{M}]+[-\xad]$")
_QUOTING = regex.compile(r"(?:> ?)*")
_ITEM = regex.compile(r"[*•·▪●◦]|\(?\w[.)]\s")


class Wrap(NamedTuple):
    """What lies between a line and its continuation, with positions from 1, and the text's width."""

    first_character: int
    last_character: int
    width: int


def wraps(texts: pa.Array, pieces: Pieces) -> dict[int, list[Wrap]]:
    """Return the wraps of each text that has some, by its row."""
    grouped = Groups(pieces["ends_line"])
    first, last = grouped.first, grouped.last
    lines = {
        "start": pieces["start"][first],
        "end": pieces["end"][last],
        "size": grouped.sum(pieces["size"]),
        "starts_lower": pieces["starts_lower"][first],
        "has_stop": grouped.any(pieces["ends_sentence"] | pieces["is_unspaced"]),
        "inner_stops": grouped.sum((pieces["ends_sentence"] & ~pieces["ends_line"]).astype(int)),
        "is_open": ~(pieces["ends_sentence"] | pieces["pauses"])[last],
        "ends_sentence": pieces["ends_sentence"][last],
        "is_laid_out": grouped.any(pieces["bars"] > 1) | grouped.any(pieces["is_code"]),
    }
    rows, size = pieces["row"][first], lines["size"]
    may_wrap = (
        lines["is_open"] & (size >= LEAST_WRAPPED) & (lines["end"] - lines["start"] <= _WIDEST)
    )
    is_likely = 4 * np.bincount(rows, size * may_wrap) > np.bincount(rows, size)
    found = {}
    for row in np.flatnonzero(is_likely & (np.bincount(rows, may_wrap) > 1)).tolist():
        own = slice(*np.searchsorted(rows, [row, row + 1]))
        if each := list(_wraps(texts[row].as_py(), {name: lines[name][own] for name in lines})):
            found[row] = each
    return found


def _wraps(text: str, lines: Pieces) -> Iterator[Wrap]:
    # The marks of a quoted e-mail count as indentation.
    quoting = [
        _QUOTING.match(text, *each) for each in zip(lines["start"], lines["end"], strict=True)
    ]
    starts, ends = [each.end() for each in quoting], lines["end"].tolist()
    indents = np.array([start - 1 - text.rfind("\n", 0, start) for start in starts])
    lengths = indents + lines["end"] - starts
    in_order = np.sort(lengths)
    usual = in_order[np.searchsorted(in_order.cumsum(), lengths.sum() / 2)]
    widest = np.argmax(lengths * (lengths <= 1.3 * usual))
    width = lengths[widest]

    # From here on, there is a value for each break.
    words = [_FIRST_WORD.match(text, start)[0] for start in starts[1:]]
    may_join = np.array(
        [
            text.count("\n", end, start) == 1 and not _ITEM.match(text, start)
            for end, start in zip(ends, starts[1:], strict=False)
        ]
    )
    may_join &= (np.diff([each[0].count(">") for each in quoting]) == 0) & (lengths > indents)[1:]
    may_join &= (lengths[:-1] <= width) & ~(lines["is_laid_out"][:-1] & lines["is_laid_out"][1:])
    is_open, is_ended = lines["is_open"][:-1], lines["ends_sentence"][:-1]
    is_capital = np.array([word[:1].isupper() for word in words])
    needed = lengths[:-1] + 1 + np.array([*map(len, words)])
    # Some room is allowed in mid-sentence, for the double spaces and invisible characters that took it.
    is_full = may_join & (needed > width * (1 - 0.06 * is_open))
    is_full &= ~(is_ended & (indents[1:] > indents[:-1]))
    # A full line may also end its paragraph, and is taken to if most sentences here do.
    if (may_join & is_ended & ~is_full).sum() > lines["inner_stops"].sum():
        is_full &= ~is_ended
    is_nearly_full = may_join & (needed > _NEARLY_FULL * width) & ~is_ended
    runs_on = may_join & is_open & (2 * lengths[:-1] > width)
    # It takes several lines to show that the type is proportional.
    nearly = (is_nearly_full & runs_on).sum()
    if nearly < 5 or (is_full & runs_on).sum() >= 0.9 * nearly:
        is_nearly_full &= lines["starts_lower"][1:]
    joins = is_full | is_nearly_full

    paragraphs = Groups(np.append(~joins, True))
    in_sentences = paragraphs.spread(paragraphs.any(lines["has_stop"]))[:-1]
    least = 2 if (joins & lines["starts_lower"][1:]).any() else 3
    if (
        width > _WIDEST
        or (joins & is_open).sum() < max(least, 0.6 * joins.sum(), 0.15 * len(joins))
        or (joins & runs_on & ~is_capital).sum() < 0.75 * (runs_on & ~is_capital).sum()
        or (joins & is_open & is_capital).sum() > 0.7 * (joins & is_open).sum()
        or (joins & in_sentences).sum() < 0.6 * joins.sum()
    ):
        return
    places = np.flatnonzero(joins).tolist()
    breaks = [(text[starts[at] : ends[at]], words[at]) for at in places]
    for at, is_split in zip(places, _split_words(text, breaks), strict=True):
        yield Wrap(ends[at] + 1 - is_split, starts[at + 1], int(lines["size"][widest]))


def _split_words(text: str, breaks: list[tuple[str, str]]) -> list[bool]:
    """Return whether each line ends in a hyphen that is no part of its word.

    The text's own spelling of the word decides. Failing that, a text that splits other words has
    split this one, unless both halves are words of the text or the second has a capital.
    """
    spelled = Counter(_WORD.findall(text.lower()) if any(a[-1:] == "-" for a, _ in breaks) else [])
    split, likely = set(), set()
    for at, (line, following) in enumerate(breaks):
        if (start := _BROKEN_WORD.search(line)) and (end := _WORD.match(following)):
            one, other = start[0][:-1].lower(), end[0].lower()
            vote = spelled[one + other] - spelled[f"{one}-{other}"] + (line[-1] == "\xad")
            if vote > 0:
                split.add(at)
            elif vote == 0 and end[0].islower() and min(spelled[one], spelled[other]) < 2:
                likely.add(at)
    return [at in split or (bool(split) and at in likely) for at in range(len(breaks))]


def unwrapped(texts: pa.Array, found: dict[int, list[Wrap]]) -> pa.Array:
    """Return the texts with spaces for their wraps, so that every character keeps its position."""
    joined = texts.to_pylist()
    for row, own in found.items():
        characters = list(joined[row])
        for first, last, _ in own:
            characters[first - 1 : last] = " " * (last - first + 1)
        joined[row] = "".join(characters)
    return pa.array(joined, pa.large_string())
