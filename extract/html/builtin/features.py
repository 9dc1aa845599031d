"""The network's inputs: numbers that describe each line and region, in any language alike."""

import math
from typing import NamedTuple

import numpy as np

from fineduck.extract.html.builtin import characters, tags
from fineduck.extract.html.builtin.compiled import (
    SEED,
    Array,
    Record,
    fold,
    inlined,
    kernel,
    widened,
)
from fineduck.extract.html.builtin.regions import Outline, firsts_of

# A line's features start with each kind of character: its share, and whether it is first or last.
KINDS = characters.SPACE + 1
LINE_FEATURES, REGION_FEATURES = 3 * KINDS + 33, 24
IS_HEADLINE = 3 * KINDS + 28
_GRAM_SLOTS = 1 << 13
# Only so many characters of a line are compared with the title and the summary.
_SAMPLED = 400
_LOGARITHMS = np.log1p(np.arange(1024)) / 3
_real = np.float64


class Description(NamedTuple):
    """A row of features for each line and each region, and each line's length."""

    lines: Array
    regions: Array
    outline: Outline
    sizes: Array


@inlined
def _scaled(count: float) -> float:
    return float(_LOGARITHMS[int(count)]) if count < len(_LOGARITHMS) else math.log1p(count) / 3


@inlined
def _prose(line: Record) -> float:
    """Return the size of the text outside links, discounted if the line is short."""
    plain = line["size"] - line["linked"]
    return float(plain * min(plain / 120, 1.0))


@kernel
def of_lines(lines: Array, text: Array, page: Outline, title: Array, summary: Array) -> Array:
    count = len(lines)
    found = np.zeros((count, LINE_FEATURES), np.float32)
    grams = np.zeros(_GRAM_SLOTS, np.uint8)
    _add_grams(title, grams, 1)
    _add_grams(summary, grams, 2)
    hashes, shares = np.empty(count, np.int64), np.empty((count, 3), np.float32)
    for at in range(count):
        points = text[lines[at]["start"] : lines[at]["end"]]
        hashes[at] = _read_text(points, grams, found[at], shares[at])

    firsts, copies, per_template = firsts_of(hashes), np.zeros(count), np.zeros((count, 2))
    all_prose, most_prose, all_size, all_ascii = 1.0, 1.0, 1.0, 0.0
    headline, best = 0, 0.0
    for at in range(count):
        line, prose = lines[at], _prose(lines[at])
        copies[firsts[at]] += 1
        per_template[page.templates[at], 0] += 1
        per_template[page.templates[at], 1] += prose
        all_prose, most_prose = all_prose + prose, max(most_prose, prose)
        all_size, all_ascii = all_size + line["size"], all_ascii + line["size"] * shares[at, 2]
        likeness = shares[at, 0] ** 2 * min(line["end"] - line["start"], len(title))
        likeness *= (2 if line["roles"] & tags.HEADING else 1) * (0.7 if line["linked"] else 1)
        if likeness > best:
            headline, best = at, likeness

    before = 0.0
    for at in range(count):
        line, size, prose = lines[at], lines[at]["size"], _prose(lines[at])
        values = (
            _scaled(size) - 1,
            min(size / 40, 1.0),
            min(size / 200, 1.0),
            line["linked"] / size,
            _real(line["roles"] & tags.LINK > 0),
            line["bold"] / size,
            line["italic"] / size,
            line["small"] / size,
            line["code"] / size,
            _real(line["roles"] & tags.HEADING > 0),
            _real(line["roles"] & tags.IN_ROW > 0),
            _scaled(line["links"]),
            _real(line["images"] > 0),
            _scaled(line["images"]),
            _real(line["controls"] > 0),
            min(line["breaks"], 2) / 2,
            _scaled(line["last_node"] - line["first_node"]),
            _real(shares[at, 0]),
            _real(shares[at, 1]),
            abs(shares[at, 2] - all_ascii / all_size),
            _scaled(copies[firsts[at]] - 1),
            _real(firsts[at] != at),
            _scaled(per_template[page.templates[at], 0] - 1),
            _real(page.templates[at] == at),
            per_template[page.templates[at], 1] / all_prose,
            prose / most_prose,
            before / all_prose,
            at / count,
            _real(at == headline),
            _real(at > headline),
            _scaled(abs(at - headline)),
            _real(at == page.starts[page.region_of[at]]),
            _real(at == page.ends[page.region_of[at]] - 1),
        )
        for place in range(len(values)):
            found[at, 3 * KINDS + place] = values[place]
        before += prose
    return found


@inlined
def _gram(points: Array, at: int) -> int:
    """Hash the four letters, in any case, or the two Han characters that end at `at`."""
    state = fold(fold(SEED, points[at] | 0x20), points[at - 1] | 0x20)
    if points[at] < 0x2E80:
        state = fold(fold(state, points[at - 2] | 0x20), points[at - 3] | 0x20)
    return (state ^ state >> 15) & _GRAM_SLOTS - 1


@kernel
def _add_grams(points: Array, grams: Array, bit: int) -> None:
    for at in range(3, min(len(points), _SAMPLED)):
        grams[_gram(points, at)] |= bit


@kernel
def _read_text(points: Array, grams: Array, row: Array, shares: Array) -> int:
    """Return a hash of a line, and fill in its features for the kinds of characters.

    `shares` gets how much of the line is in the title, in the summary, and in ASCII.
    """
    state, first, last, seen, in_ascii = SEED, -1, characters.SYMBOL, 1e-6, 0
    letters = 0
    for at in range(len(points)):
        point = widened(points[at])
        kind = characters.kind_of(point)
        if kind == characters.UNSEEN:
            continue
        if kind == characters.LETTER:
            letters += 1
        else:
            row[kind] += 1
        seen, in_ascii, state = seen + 1, in_ascii + (point < 0x80), fold(state, point)
        if kind != characters.SPACE:
            first = kind if first < 0 else first
            if kind == last == characters.STOP and points[at - 1] == point:
                last = characters.ELLIPSIS
            elif not (kind == characters.QUOTE and last == characters.STOP) and not (
                kind == characters.STOP and last == characters.ELLIPSIS
            ):
                last = kind
    # All letters and spaces count as one kind, so that the network cannot tell scripts apart.
    row[characters.LETTER] += (
        row[characters.WIDE] + row[characters.SYLLABLE] + row[characters.SPACE]
    )
    seen += 2 * row[characters.WIDE]
    row[characters.LETTER] += letters + 2 * row[characters.WIDE]
    row[characters.WIDE] = row[characters.SYLLABLE] = row[characters.SPACE] = 0
    for kind in range(KINDS):
        row[kind] = math.sqrt(row[kind] / seen)
    for place, kind in ((KINDS, max(first, 0)), (2 * KINDS, last)):
        is_caseless = kind == characters.WIDE or kind == characters.SYLLABLE
        row[place + (characters.LETTER if is_caseless else kind)] = 1
    sampled, in_title, in_summary = min(len(points), _SAMPLED), 0, 0
    for at in range(3, sampled):
        bits = grams[_gram(points, at)]
        in_title, in_summary = in_title + (bits & 1), in_summary + (bits >> 1)
    shares[0], shares[1] = in_title / max(sampled - 3, 4), in_summary / max(sampled - 3, 4)
    shares[2] = in_ascii / max(len(points), 1)
    return state


@kernel
def of_regions(lines: Array, described: Array, page: Outline) -> Array:
    totals, headline = np.zeros((len(lines) + 1, 7)), 0
    for at in range(len(lines)):
        line = lines[at]
        parts = (
            _real(line["size"]), _real(line["linked"]), _prose(line), _real(line["images"] > 0),
            _real(line["controls"] > 0), _real(line["roles"] & tags.HEADING > 0),
            _real(described[at, 2 * KINDS + characters.STOP]),
        )  # fmt: skip
        for place in range(len(parts)):
            totals[at + 1, place] = totals[at, place] + parts[place]
        headline = at if described[at, IS_HEADLINE] else headline
    count = len(page.starts)
    firsts, copies, children = firsts_of(page.looks), np.zeros(count), np.zeros(count)
    own_prose, depths = np.zeros(count), np.zeros(count)
    for at in range(len(lines)):
        own_prose[page.region_of[at]] += _prose(lines[at])
        children[page.region_of[at]] += 1
    for at in range(1, count):
        copies[firsts[at]] += 1
        children[page.parents[at]] += 1
        depths[at] = depths[page.parents[at]] + 1

    found, all_prose = np.empty((count, REGION_FEATURES), np.float32), totals[-1, 2] + 1
    for at in range(count):
        start, end, parent = page.starts[at], page.ends[at], page.parents[at]
        size, prose = totals[end, 0] - totals[start, 0], totals[end, 2] - totals[start, 2]
        around = totals[page.ends[parent], 0] - totals[page.starts[parent], 0]
        values = (
            _scaled(size) - 2,
            _scaled(end - start) - 1,
            _scaled(size / (end - start)) - 1,
            size / totals[-1, 0],
            size / around,
            (totals[end, 1] - totals[start, 1]) / size,
            prose / size,
            prose / all_prose,
            own_prose[at] / all_prose,
            totals[start, 2] / all_prose,
            (totals[end, 3] - totals[start, 3]) / (end - start),
            (totals[end, 4] - totals[start, 4]) / (end - start),
            (totals[end, 5] - totals[start, 5]) / (end - start),
            (totals[end, 6] - totals[start, 6]) / (end - start),
            _real(start <= headline < end),
            _real(headline < start),
            _scaled(max(totals[start, 2] - totals[headline, 2], 0.0) / 100),
            _scaled(max(copies[firsts[at]] - 1, 0.0)),
            _real(firsts[at] != at),
            _scaled(children[at]),
            _scaled(depths[at]),
            _real(start == page.starts[parent]),
            _real(end == page.ends[parent]),
            _real(at == 0),
        )
        for place in range(len(values)):
            found[at, place] = values[place]
    return found
