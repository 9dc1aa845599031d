"""What a text shows of its own writing, where Unicode does not say: its stop, and its false capitals."""

import numpy as np

from fineduck.udfs.metrics import kinds
from fineduck.udfs.runtime.kernels import kernel

# The alphabets in common use fit into this many counters without sharing one.
SLOTS = 2048
# A shorter line may be a heading. A sign that often comes within half of this divides cells or items.
_LEAST_LINE = 30


@kernel
def count_inner_capitals(
    points: np.ndarray, classes: np.ndarray, small: np.ndarray, counts: np.ndarray
) -> None:
    """Count, by its `small` form, how much oftener a letter is a capital after a small one than small.

    Where that is above zero it only looks like a capital, as a palochka does, or the I typed for one.
    """
    counts[:] = 0
    follows_small = False
    for point in points:
        is_small = classes[point] & kinds.LOWER != 0
        is_inner = follows_small & (classes[point] & kinds.UPPER != 0)
        counts[small[point] % SLOTS] += np.int32(is_inner) - np.int32(is_small)
        follows_small = is_small


@kernel
def own_stop(points: np.ndarray, classes: np.ndarray) -> int:
    """Return the character that is no stop but ends most of the text's long lines, or else -1."""
    # The majority vote of Boyer and Moore finds the only one that may.
    stop, lead, start = -1, 0, 0
    endings = []
    for end in range(len(points) + 1):
        if end == len(points) or points[end] == 10:
            if end - start >= _LEAST_LINE:
                ending = _stand_in(points[start:end], classes)
                endings.append(ending)
                stop = stop if lead else ending
                lead += 1 if ending == stop else -1
            start = end + 1
    if stop < 0 or 2 * endings.count(stop) <= len(endings):
        return -1
    sentences = cells = start = 0
    for at in range(len(points)):
        if points[at] == stop and ends_word(points, at, classes):
            is_long = at - start >= _LEAST_LINE // 2
            sentences, cells, start = sentences + is_long, cells + (not is_long), at
    return stop if sentences >= max(2, 3 * cells) else -1


@kernel
def ends_word(points: np.ndarray, at: int, classes: np.ndarray) -> bool:
    return at + 1 == len(points) or classes[points[at + 1]] & (kinds.BLANK | kinds.CLOSER) != 0


@kernel
def _stand_in(line: np.ndarray, classes: np.ndarray) -> int:
    """Return the line's last character if it follows a word and could be typed for a stop, or else -1."""
    last = _last_before(line, len(line), classes)
    before = last
    while before > 0 and line[before] == line[last]:
        before = _last_before(line, before, classes)
    flags, word = classes[line[last]], classes[line[before]]
    has_case = kinds.UPPER | kinds.LOWER
    # A lone I or l is typed for the danda.
    is_spare = flags & kinds.SPARE or (flags & has_case and not word & has_case)
    # In a script with case, a hyphen there splits a word.
    is_spare = is_spare and not (line[last] == ord("-") and word & has_case)
    is_stand_in = is_spare and word & kinds.LETTER and not flags & kinds.STOP
    return int(line[last]) if is_stand_in and line[0] != line[last] else -1


@kernel
def _last_before(line: np.ndarray, end: int, classes: np.ndarray) -> int:
    at = end - 1
    while at > 0 and classes[line[at]] & (kinds.BLANK | kinds.CLOSER):
        at -= 1
    return at
