"""Two languages set against each other, by what differs between them.

A feature counts as far as its counts differ by more than the amounts of training text explain.
So a word that a few pages happen to lack says little, and one that a large text lacks says much.
"""

import numpy as np

from fineduck.udfs.language.builtin.features import GROUPS, Grouped
from fineduck.udfs.language.builtin.profiles import COUNT_OF_LEVEL
from fineduck.udfs.runtime.kernels import kernel

# How much a duel's first measure counts in each group.
_SAY = np.array([2.0, 0.5, 0.5, 0.5, 0.7, 3.0, 4.0], np.float32)
# The odds, the features that neither has, and the clear signs of the one and of the other.
MEASURES = 4
_RATIOS, _RATIO_STEP = 12, 0.75


def tables() -> np.ndarray:
    """What two counts say for the first language, by the ratio of the languages' text sizes."""
    ratio = 2.0 ** (np.arange(-_RATIOS, _RATIOS + 1) * _RATIO_STEP)[:, None, None]
    first, second = COUNT_OF_LEVEL[:, None], COUNT_OF_LEVEL[None, :]
    # The counts that a rate common to both languages would give.
    due_second = (first + second) / (1 + ratio)
    due_first = due_second * ratio

    def odds(prior: float) -> np.ndarray:
        return np.asarray(
            np.log((first + prior) / (due_first + prior) / (second + prior) * (due_second + prior))
        )

    surprise = (first - due_first) ** 2 / (due_first / (1 + ratio) + 0.5)
    sure = np.clip(odds(0.3), -4, 4) * surprise / (surprise + 8)
    neither = np.broadcast_to(first + second == 0, sure.shape)
    measures = [odds(0.7), neither, np.maximum(sure - 0.5, 0), np.maximum(-sure - 0.5, 0)]
    return np.stack(measures, axis=-1).astype(np.float32)


@kernel
def table_of(ratio: float) -> int:
    return int(min(max(round(np.log2(ratio) / _RATIO_STEP), -_RATIOS), _RATIOS) + _RATIOS)


@kernel
def duel(
    text: Grouped, ours: np.ndarray, theirs: np.ndarray, table: np.ndarray, measures: np.ndarray
) -> float:
    """Fill in each group's measures, and return the first language's lead."""
    margin = 0.0
    for group in range(GROUPS):
        odds = neither = only_ours = only_theirs = np.float32(0)
        for at in range(text.starts[group], text.starts[group + 1]):
            first, second, weight = ours[at], theirs[at], text.weights[at]
            odds += weight * table[first, second, 0]
            neither += weight * table[first, second, 1]
            only_ours += weight * table[first, second, 2]
            only_theirs += weight * table[first, second, 3]
        measures[group, 0], measures[group, 1] = odds, neither
        measures[group, 2], measures[group, 3] = only_ours, only_theirs
        margin += _SAY[group] * odds
    return margin
