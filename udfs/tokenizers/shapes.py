"""A chunk's shape: the chunk with its one word, the core, replaced by a placeholder.

A rule-based tokenizer cuts all chunks of one shape alike, and a text has far fewer shapes than chunks.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from fineduck.udfs.runtime.characters import CASELESS, SIGN, SMALL, SPELLING, classes, code_points
from fineduck.udfs.runtime.kernels import inlined, kernel
from fineduck.udfs.runtime.points import decoded, encoded
from fineduck.udfs.runtime.spans import span_hash

MOST_SIGNS = 4
_APOSTROPHE, _CURLY_APOSTROPHE, _BLANK, _Q, _CAPITAL_Q, _X = map(ord, "'’ qQx")
_IS_ROMAN = np.array([chr(point) in "IVXLCDM" for point in range(128)])


class Shapes(NamedTuple):
    """`places` are the indices of the chunks that are neither plain letters nor plain digits.

    The shape of `(l'eau),` is `(l' qqxqq ),`: a placeholder, between spaces, for the core `eau`.
    A chunk without exactly one such word is its own shape, and has an empty core.
    """

    places: np.ndarray
    shapes: pa.Array
    cores: pa.Array


class Shaper:
    def __init__(self, special: Iterable[str]) -> None:
        """`special` lists the runs of letters that the rules name, which keep their own shape."""
        points = decoded(pa.array(list(special), pa.large_string()))
        self._special = np.zeros(1 << (3 * len(points.offsets)).bit_length(), np.uint64)
        _insert_all(points.values, points.offsets, self._special)

    def __call__(self, chunks: pa.Array) -> Shapes:
        points = code_points(chunks)
        # A placeholder is at most six characters longer than its core.
        shapes = np.empty(len(points.values) + 6 * len(chunks), np.uint32)
        found = np.zeros((4, len(chunks) + 1), np.int64)
        count = _shapes(points.values, points.offsets, classes, self._special, shapes, found)
        places, starts, ends, offsets = found
        return Shapes(
            places[:count],
            encoded(shapes, offsets[:count], offsets[1 : count + 1]),
            encoded(points.values, starts[:count], ends[:count]),
        )


@inlined
def _slot(table: np.ndarray, key: np.uint64) -> int:
    """Return where the table has this hash, or else the free slot for it."""
    slot = np.int64(key >> np.uint64(1)) & len(table) - 1
    while table[slot] != 0 and table[slot] != key:
        slot = (slot + 1) & len(table) - 1
    return int(slot)


@kernel
def _insert_all(values: np.ndarray, offsets: np.ndarray, table: np.ndarray) -> None:
    for word in range(len(offsets) - 1):
        key = span_hash(values, offsets[word], offsets[word + 1])
        table[_slot(table, key)] = key


@inlined
def _past(values: np.ndarray, classes: np.ndarray, at: int, end: int, flag: int) -> int:
    """Return the end of the run of characters with this flag that starts at `at`."""
    while at < end and classes[values[at]] & flag:
        at += 1
    return at


@inlined
def _core(values: np.ndarray, classes: np.ndarray, start: int, end: int) -> tuple[int, int]:
    """Return the span of the core, or an empty one if the chunk does not have this form:

    punctuation, an optional `l'` or `qu'`, two or more letters, an optional `'s`, punctuation.
    """
    first = _past(values, classes, start, end, SIGN)
    after = _past(values, classes, first, end, SPELLING)
    if first - start > MOST_SIGNS or after == first:
        return start, start
    is_elided = after - first <= 2 and _is_apostrophe(values, after, end)
    for attempt in range(0 if is_elided else 1, 2):
        left = first if attempt else after + 1
        right = signs = _past(values, classes, left, end, SPELLING)
        if _is_apostrophe(values, right, end):
            ending = _past(values, classes, right + 1, end, SPELLING)
            if 1 < ending - right <= 4:
                signs = ending
        is_ended = _past(values, classes, signs, end, SIGN) == end
        if right - left >= 2 and is_ended and end - signs <= MOST_SIGNS:
            return left, right
    return start, start


@inlined
def _is_apostrophe(values: np.ndarray, at: int, end: int) -> bool:
    return at < end and (values[at] == _APOSTROPHE or values[at] == _CURLY_APOSTROPHE)


@inlined
def _masked(point: int) -> int:
    """Replace a to z by q, and A to Z by Q, since no rule tells them apart."""
    return _Q if 97 <= point <= 122 else _CAPITAL_Q if 65 <= point <= 90 else point


@kernel
def _shapes(
    values: np.ndarray,
    offsets: np.ndarray,
    classes: np.ndarray,
    special: np.ndarray,
    shapes: np.ndarray,
    found: np.ndarray,
) -> int:
    """The rows of `found` are the chunk, its core's start and end, and its offset into `shapes`."""
    count = size = 0
    for chunk in range(len(offsets) - 1):
        start, end = offsets[chunk], offsets[chunk + 1]
        digits = start
        while digits < end and 48 <= values[digits] <= 57:
            digits += 1
        is_plain = digits == end or _past(values, classes, start, end, SPELLING) == end
        left, right = (start, end) if is_plain else _core(values, classes, start, end)
        is_special = special[_slot(special, span_hash(values, left, right))] != 0
        if is_plain and not is_special:
            continue
        # Turkish keeps the full stop on a Roman numeral.
        roman = left
        while roman < right and values[roman] < 128 and _IS_ROMAN[values[roman]]:
            roman += 1
        if is_special or roman == right:
            left = right = start

        for at in range(start, left):
            shapes[size] = values[at]
            size += 1
        if left < right:
            # Rules look at the class of a word's first letter and last, and
            # also at the last but one unless the last is in lower case.
            first = _masked(values[left]) if start < left else _Q
            before, last = values[right - 2], values[right - 1]
            for point in (_BLANK, first, _Q, _X, _Q):
                shapes[size] = point
                size += 1
            if not classes[last] & SMALL:
                shapes[size] = _masked(
                    last if classes[before] & classes[last] & CASELESS else before
                )
                size += 1
            shapes[size], shapes[size + 1] = _masked(last), _BLANK
            size += 2
        for at in range(right, end):
            shapes[size] = values[at]
            size += 1
        found[0, count], found[1, count], found[2, count] = chunk, left, right
        count += 1
        found[3, count] = size
    return count
