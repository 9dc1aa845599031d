"""Cuts texts into the pieces of words that a hash table holds, longest first. It needs no tokenizer.

In a piece, a space stands for the start or the end of a word: ` bet ` is that word alone, and
` bet` also starts `betting`. Scripts that are written without spaces have neither.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from fineduck.udfs.runtime.characters import BLANK, DIGIT, SPELLING
from fineduck.udfs.runtime.characters import classes as _classes
from fineduck.udfs.runtime.kernels import GOLDEN, inlined, kernel, mix
from fineduck.udfs.runtime.points import CodePoints

# The weights depend on all of these.
LONGEST, LONGEST_IDEOGRAPHIC = 18, 6
_SPACE, _ZERO, _FIRST_IDEOGRAPH = ord(" "), ord("0"), 0x2E80
# Soft hyphens, the optional vowel points of Hebrew and Arabic, the tatweel, joiners and selectors.
_SILENT = (
    (0xAD, 0xAD), (0x591, 0x5BD), (0x640, 0x640), (0x64B, 0x65F), (0x200B, 0x200F), (0xFE00, 0xFE0F),
)  # fmt: skip


class Found(NamedTuple):
    """Each text's distinct pieces, as slots of the table, with where each first starts and ends."""

    slots: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    offsets: np.ndarray


@cache
def _lower_case() -> np.ndarray:
    """Return each character's form in pieces, or 0 for one that is left out."""
    forms = np.arange(0x10000, dtype=np.uint32)
    forms[:0x2000] = [ord(chr(point).lower()[0]) for point in range(0x2000)]
    forms[0xFF01:0xFF5F] = forms[0x21:0x7F]
    for first, last in _SILENT:
        forms[first : last + 1] = 0
    return forms


def spelling(text: str) -> str:
    """Return letters as pieces spell them."""
    return text.translate(_translation())


@cache
def _translation() -> dict[int, int | None]:
    return {point: form or None for point, form in enumerate(_lower_case().tolist())}


def table_of(pieces: Sequence[str], bits: int) -> tuple[np.ndarray, np.ndarray]:
    """Return a table of `2 ** bits` slots that holds these pieces, and each one's slot."""
    points = np.frombuffer("".join(pieces).encode("utf-32-le"), np.uint32)
    table = np.zeros(1 << bits, np.uint32)
    return table, _fill(points, np.cumsum([0, *map(len, pieces)]), table)


def find(texts: CodePoints, table: np.ndarray) -> Found:
    """`texts` come from `characters.code_points`."""
    return Found(*_find(texts.values, texts.offsets, _classes, _lower_case(), table))


@inlined
def is_unspaced(point: int) -> bool:
    """Whether it is Thai, Lao, Tibetan, Burmese, Khmer, kana or an ideograph."""
    return 0xE00 <= point < 0x10A0 or 0x1780 <= point < 0x1800 or _FIRST_IDEOGRAPH <= point < 0xA000


@inlined
def _slot(table: np.ndarray, state: np.uint64) -> int:
    """Return the slot that holds this hash, or else the empty one that would."""
    check, slot = _check(state), np.int64(state >> np.uint64(32)) & len(table) - 1
    while table[slot] and table[slot] != check:
        slot = slot + 1 & len(table) - 1
    return int(slot)


@inlined
def _check(state: np.uint64) -> np.uint32:
    return np.uint32(state | np.uint64(1))


@kernel
def _fill(points: np.ndarray, offsets: np.ndarray, table: np.ndarray) -> np.ndarray:
    slots = np.empty(len(offsets) - 1, np.int64)
    for piece in range(len(slots)):
        state = GOLDEN
        for point in points[offsets[piece] : offsets[piece + 1]]:
            state = mix(state, np.uint64(point))
        slots[piece] = _slot(table, state)
        table[slots[piece]] = _check(state)
    return slots


@kernel
def _find(
    points: np.ndarray,
    offsets: np.ndarray,
    classes: np.ndarray,
    lower: np.ndarray,
    table: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    slots, starts, ends = np.empty((3, len(points)), np.int32)
    found, count = np.zeros(len(offsets), np.int64), 0
    is_seen = np.zeros(len(table) // 8, np.uint8)
    states, stops = np.empty(LONGEST, np.uint64), np.empty(LONGEST, np.int64)
    for text in range(len(offsets) - 1):
        first, last = offsets[text], offsets[text + 1]
        at, is_in_word = first, False
        while at < last:
            point = points[at]
            form, flags = lower[point] if point < len(lower) else point, classes[point]
            if not form or flags & BLANK:
                at, is_in_word = at + 1, is_in_word and not form
                continue

            # The hash of each piece that could start here, and where it would stop.
            is_letter, is_dense = flags & SPELLING > 0 or form == 0x30FC, is_unspaced(form)
            is_spaced = is_letter and not is_dense
            state = mix(GOLDEN, np.uint64(_SPACE)) if is_spaced and not is_in_word else GOLDEN
            state = mix(state, np.uint64(_ZERO if flags & DIGIT else form))
            most = LONGEST_IDEOGRAPHIC if is_dense and form >= _FIRST_IDEOGRAPH else LONGEST - 1
            states[0], stops[0], options, stop = state, at + 1, 1, at + 1
            while is_letter and stop < last and options < most:
                point = points[stop]
                form = lower[point] if point < len(lower) else point
                if form:
                    is_more = classes[point] & SPELLING > 0 or form == 0x30FC
                    if not is_more or is_unspaced(form) != is_dense:
                        break
                    state = mix(state, np.uint64(form))
                    states[options], stops[options], options = state, stop + 1, options + 1
                stop += 1
            if is_spaced and not is_in_word and options < most:
                states[options], stops[options] = mix(state, np.uint64(_SPACE)), stop
                options += 1

            stop = at + 1
            for option in range(options - 1, -1, -1):
                slot = _slot(table, states[option])
                if table[slot]:
                    stop = stops[option]
                    if not is_seen[slot >> 3] & 1 << (slot & 7):
                        is_seen[slot >> 3] |= 1 << (slot & 7)
                        slots[count], starts[count], ends[count] = slot, at - first, stop - first
                        count += 1
                    break
            at, is_in_word = stop, is_spaced
        for slot in slots[found[text] : count]:
            is_seen[slot >> 3] = 0
        found[text + 1] = count
    return slots[:count], starts[:count], ends[:count], found
