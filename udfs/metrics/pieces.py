"""Texts cut into pieces at the ends of lines and sentences, in any script and with no tokenizer.

The prose metrics count them, and repairs are chosen by their hashes.
"""

import numpy as np
import pyarrow as pa

from fineduck.udfs.metrics import habits, kinds
from fineduck.udfs.runtime.characters import folded
from fineduck.udfs.runtime.kernels import GOLDEN, kernel, mix

# A character of Chinese says about as much as three letters.
DENSE_SIZE = 3
# A full stop in a shorter piece is taken to end an abbreviation or a number, not the piece.
_LEAST_SIZE = 20

# In `size` and `letters`, a dense character counts DENSE_SIZE. A number is one of the `signs`.
# `capitalized` leaves out the first
# word, `glued` counts capitals after three small letters, and `bars` the separators of table cells.
COUNTS = ["size", "letters", "signs", "capitals", "words", "capitalized", "glued", "bars", "commas"]
_COLUMNS = [*COUNTS, "row", "start", "end", "opening", "marks"]
(
    _SIZE, _LETTERS, _SIGNS, _CAPITALS, _WORDS, _CAPITALIZED, _GLUED, _BARS, _COMMAS,
    _ROW, _START, _END, _OPENING, _MARKS,
) = range(len(_COLUMNS))  # fmt: skip
_FLAGS = [
    "ends_line", "ends_sentence", "trails_off", "pauses", "starts_lower", "has_digit", "is_unspaced",
    "is_code",
]  # fmt: skip
(
    _ENDS_LINE, _ENDS_SENTENCE, _TRAILS_OFF, _PAUSES, _STARTS_LOWER, _HAS_DIGIT, _IS_UNSPACED, _IS_CODE,
) = (1 << bit for bit in range(len(_FLAGS)))  # fmt: skip

# Columns by their names, with a value for each piece.
Pieces = dict[str, np.ndarray]


def pieces(texts: pa.Array) -> Pieces:
    """Return the pieces that are not blank, with their `hash`, the `COUNTS` and the flags.

    A piece is `texts[row][start:end]`, and `opening` its first code point.
    """
    points = kinds.classified(texts)
    counts, hashes = _pieces(points.values, points.offsets, kinds.table, folded)
    found = dict(zip(_COLUMNS, np.ascontiguousarray(counts.T), strict=True))
    marks = found.pop("marks")
    return (
        found | {name: marks & 1 << bit > 0 for bit, name in enumerate(_FLAGS)} | {"hash": hashes}
    )


@kernel
def _pieces(
    points: np.ndarray, offsets: np.ndarray, classes: np.ndarray, small: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    most = len(offsets) + (points == 10).sum() + len(points) * DENSE_SIZE // _LEAST_SIZE
    counts, hashes = np.zeros((most, _MARKS + 1), np.int32), np.empty(most, np.uint64)
    count, inside = 0, np.empty(habits.SLOTS, np.int32)
    for text in range(len(offsets) - 1):
        own = points[offsets[text] : offsets[text + 1]]
        habits.count_inner_capitals(own, classes, small, inside)
        stop = habits.own_stop(own, classes)
        at = _past_blanks(own, 0, classes)[0]
        while at < len(own):
            counts[count, _ROW], counts[count, _START], counts[count, _OPENING] = text, at, own[at]
            at, hashes[count] = _piece(own, at, classes, small, inside, stop, counts[count])
            count += 1
    return counts[:count], hashes[:count]


@kernel
def _past_blanks(points: np.ndarray, at: int, classes: np.ndarray) -> tuple[int, bool]:
    """Return where the blanks end, and whether the line did."""
    ends_line = False
    while at < len(points) and classes[points[at]] & kinds.BLANK:
        ends_line |= points[at] == 10
        at += 1
    return at, ends_line or at == len(points)


@kernel
def _piece(
    points: np.ndarray,
    at: int,
    classes: np.ndarray,
    small: np.ndarray,
    inside: np.ndarray,
    stop: int,
    counts: np.ndarray,
) -> tuple[int, np.uint64]:
    """Count the piece that starts here. Return the next one's start, and this one's hash.

    In the hash, any run of whitespace counts as one space.
    """
    state, marks, ending, in_word, letter, small_run = GOLDEN, 0, 0, False, 0, 0
    follows_letter = False
    while True:
        point = points[at]
        flags = classes[point]
        if counts[_SIZE] >= _LEAST_SIZE and (
            _stands_for_stop(point, letter)
            or (point == stop and habits.ends_word(points, at, classes))
        ):
            flags = kinds.STOP
        elif flags & kinds.UPPER and inside[small[point] % habits.SLOTS] > 0:
            flags = kinds.LETTER
        size = DENSE_SIZE if flags & kinds.DENSE else 1
        state = mix(state, np.uint64(point))
        counts[_SIZE] += size
        counts[_BARS] += flags & kinds.BAR != 0
        counts[_COMMAS] += flags & kinds.PAUSE != 0
        marks |= (_HAS_DIGIT if flags & kinds.DIGIT else 0) | (
            _IS_UNSPACED if flags & kinds.UNSPACED else 0
        )
        is_call = point == ord("(") and in_word and ord("a") <= points[at - 1] <= ord("z")
        marks |= _IS_CODE if is_call or flags & kinds.CODE else 0
        if flags & kinds.LETTER:
            is_capital = flags & kinds.UPPER != 0
            marks |= _STARTS_LOWER if flags & kinds.LOWER and not counts[_WORDS] else 0
            counts[_LETTERS] += size
            counts[_CAPITALS] += is_capital
            counts[_GLUED] += is_capital and small_run >= 3
            if not in_word or flags & kinds.DENSE:
                counts[_CAPITALIZED] += is_capital and counts[_WORDS] > 0
                counts[_WORDS] += 1
            in_word, letter, follows_letter = True, flags, True
        else:
            follows_letter &= _is_spelling(points, at, classes)
            is_in_number = flags & kinds.DIGIT and at > 0 and classes[points[at - 1]] & kinds.DIGIT
            counts[_SIGNS] += not (follows_letter or is_in_number)
        small_run = small_run + 1 if flags & kinds.LOWER else 0
        if flags & kinds.STOP:
            is_third_dot = at > 1 and point == points[at - 1] == points[at - 2] == ord(".")
            ending = _ENDS_SENTENCE | (_TRAILS_OFF if is_third_dot or point == ord("…") else 0)
        elif ending and point == ord("["):
            at = _citation_end(points, at, classes)
            ending *= points[at] == ord("]")
        elif not flags & kinds.CLOSER:
            ending = _PAUSES if flags & kinds.PAUSE else 0

        after, ends_line = _past_blanks(points, at + 1, classes)
        if ends_line or (
            counts[_SIZE] >= _LEAST_SIZE and _is_boundary(points, at, after, ending, classes)
        ):
            counts[_END], counts[_MARKS] = at + 1, marks | ending | (_ENDS_LINE if ends_line else 0)
            return after, state
        if after > at + 1:
            state, in_word, small_run = mix(state, np.uint64(32)), False, 0
            counts[_SIZE] += 1
            follows_letter = False
            counts[_BARS] += points[at + 1] == ord("\t")
        at = after


@kernel
def _is_spelling(points: np.ndarray, at: int, classes: np.ndarray) -> bool:
    """Whether this sign, which follows a letter, is part of the word."""
    if classes[points[at]] & kinds.SPELLS:
        return True
    is_inside = at + 1 < len(points) and classes[points[at + 1]] & (kinds.LETTER | kinds.SPELLS)
    # Dots and slashes join the parts of an address.
    return bool(is_inside) and points[at] != ord(".") and points[at] != ord("/")


@kernel
def _stands_for_stop(point: int, letter: int) -> bool:
    return bool(
        ((point == ord("|") or point == ord("৷")) and letter & kinds.INDIC)
        or (point == ord(":") and letter & kinds.ARMENIAN)
    )


@kernel
def _citation_end(points: np.ndarray, at: int, classes: np.ndarray) -> int:
    """Return where a mark such as [12] closes, or `at` if none opens there."""
    end = at + 1
    while end < min(at + 5, len(points)) and classes[points[end]] & kinds.DIGIT:
        end += 1
    return end if at + 1 < end < len(points) and points[end] == ord("]") else at


@kernel
def _is_boundary(points: np.ndarray, at: int, after: int, ending: int, classes: np.ndarray) -> bool:
    """Whether a sentence ends between `at` and `after`, which only whitespace separates."""
    last, following, is_spaced = classes[points[at]], classes[points[after]], after > at + 1
    if not ending & _ENDS_SENTENCE:
        # Thai and its neighbours end a clause with a space.
        return bool(is_spaced and last & following & kinds.UNSPACED)
    if ending & _TRAILS_OFF and following & kinds.LOWER:
        return False
    # A single Ethiopic colon only separates two words.
    if following & kinds.STOP or points[at] == ord("፡") != points[at - 1]:
        return False
    return bool(is_spaced or (last & kinds.FULL_STOP and not following & kinds.CLOSER))
