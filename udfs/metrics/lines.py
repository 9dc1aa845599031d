"""Counts of lines and paragraphs."""

import numpy as np
import polars as pl

from fineduck.udfs.runtime.characters import SPACE, TERMINAL, classes
from fineduck.udfs.runtime.kernels import inlined, kernel
from fineduck.udfs.runtime.points import CodePoints
from fineduck.udfs.runtime.spans import first_seen, span_hash, table_size

SHORT_LINE = 30
_NEWLINE, _STOP, _HASH, _DASH, _BULLET, _ELLIPSIS = map(ord, "\n.#-•…")


def sign_counts(points: CodePoints) -> pl.DataFrame:
    """`unended` is 1 for a text whose last line has characters but no newline."""
    names = ["newlines", "hash_signs", "ellipses", "unended"]
    counts = np.zeros((len(names), len(points.offsets) - 1), np.int64)
    _count_signs(points.values, points.offsets, counts)
    return pl.DataFrame(dict(zip(names, counts, strict=True)))


def line_counts(points: CodePoints, newlines: np.ndarray) -> pl.DataFrame:
    names = [
        *("runs", "repeated_runs", "repeated_run_characters", "punctuated"),
        *("filled", "repeated_characters", "short", "bulleted", "trailing_off"),
    ]
    counts = np.zeros((len(names), len(newlines)), np.int64)
    _count_lines(points.values, points.offsets, classes, newlines, *_buffers(newlines), counts)
    return pl.DataFrame(dict(zip(names, counts, strict=True)))


def paragraph_counts(points: CodePoints, newlines: np.ndarray) -> pl.DataFrame:
    names = ["filled", "repeated", "repeated_characters"]
    counts = np.zeros((len(names), len(newlines)), np.int64)
    _count_paragraphs(points.values, points.offsets, classes, newlines, *_buffers(newlines), counts)
    return pl.DataFrame(dict(zip(names, counts, strict=True)))


def _buffers(newlines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return buffers that fit any one text's line hashes, and a hash table of them."""
    most = int(newlines.max(initial=0)) + 1
    return np.empty(most, np.uint64), np.empty(table_size(most), np.int32)


@kernel
def _count_signs(values: np.ndarray, offsets: np.ndarray, counts: np.ndarray) -> None:
    for text in range(len(offsets) - 1):
        own = values[offsets[text] : offsets[text + 1]]
        newlines = hash_signs = ellipses = triples = 0
        for at in range(len(own)):
            newlines += own[at] == _NEWLINE
            hash_signs += own[at] == _HASH
            ellipses += own[at] == _ELLIPSIS
        for at in range(len(own) - 2):
            triples += (own[at] == _STOP) & (own[at + 1] == _STOP) & (own[at + 2] == _STOP)
        # The loops above compile to vector instructions, and few texts need this one.
        stops = 0
        for at in range(len(own) if triples else 0):
            stops = stops % 3 + 1 if own[at] == _STOP else 0
            ellipses += stops == 3
        counts[0, text], counts[1, text], counts[2, text] = newlines, hash_signs, ellipses
        counts[3, text] = len(own) > 0 and own[-1] != _NEWLINE


@kernel
def _count_lines(
    values: np.ndarray,
    offsets: np.ndarray,
    classes: np.ndarray,
    newlines: np.ndarray,
    hashes: np.ndarray,
    slots: np.ndarray,
    counts: np.ndarray,
) -> None:
    for text in range(len(newlines)):
        table = slots[: table_size(newlines[text] + 1)]
        table[:] = -1
        end, last = offsets[text] - 1, offsets[text + 1]
        for line in range(newlines[text] + 1):
            start = end = end + 1
            while end < last and values[end] != _NEWLINE:
                end += 1
            length = end - start
            if length == 0:
                # Cutting at runs of newlines leaves an empty line only at either end of the text.
                counts[0, text] += line == 0 or end == last
                continue
            hashes[line] = span_hash(values, start, end)
            is_repeat = first_seen(hashes, line, table) != line
            counts[0, text] += 1
            counts[1, text] += is_repeat
            counts[2, text] += is_repeat * length
            counts[3, text] += classes[values[end - 1]] & TERMINAL != 0

            left, right = _trimmed(values, classes, start, end)
            if left < right:
                stops = 0
                while stops < min(3, right - left) and values[right - 1 - stops] == _STOP:
                    stops += 1
                counts[4, text] += 1
                counts[5, text] += is_repeat * length
                counts[6, text] += length <= SHORT_LINE
                counts[7, text] += values[left] == _BULLET or values[left] == _DASH
                counts[8, text] += stops == 3 or values[right - 1] == _ELLIPSIS


@kernel
def _count_paragraphs(
    values: np.ndarray,
    offsets: np.ndarray,
    classes: np.ndarray,
    newlines: np.ndarray,
    hashes: np.ndarray,
    slots: np.ndarray,
    counts: np.ndarray,
) -> None:
    for text in range(len(newlines)):
        table = slots[: table_size(newlines[text] + 1)]
        table[:] = -1
        start, last = _trimmed(values, classes, offsets[text], offsets[text + 1])
        while start < last:
            end = start
            # A trimmed text does not end in a newline, so one is always followed by something.
            while end < last and (values[end] != _NEWLINE or values[end + 1] != _NEWLINE):
                end += 1
            paragraph = counts[0, text]
            hashes[paragraph] = span_hash(values, start, end)
            is_repeat = first_seen(hashes, paragraph, table) != paragraph
            counts[0, text] += 1
            counts[1, text] += is_repeat
            counts[2, text] += is_repeat * (end - start)
            start = end
            while start < last and values[start] == _NEWLINE:
                start += 1


@inlined
def _trimmed(values: np.ndarray, classes: np.ndarray, start: int, end: int) -> tuple[int, int]:
    while start < end and classes[values[start]] & SPACE:
        start += 1
    while start < end and classes[values[end - 1]] & SPACE:
        end -= 1
    return start, end
