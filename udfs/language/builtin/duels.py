"""A duel compares two languages on a text, by the features whose counts differ between them.

A feature counts as far as its counts differ by more than the amounts of training text explain.
So a word that a few pages happen to lack says little, and one that a large text lacks says much.
"""

import numpy as np

from fineduck.udfs.language.builtin.features import GROUPS, Grouped
from fineduck.udfs.language.builtin.profiles import COUNT_OF_LEVEL
from fineduck.udfs.runtime.kernels import kernel

# The weight of each group's log odds in a duel's margin.
_GROUP_WEIGHTS = np.array([2.0, 0.5, 0.5, 0.5, 0.7, 3.0, 4.0], np.float32)
# Per group: log odds, features that neither language has, and strong evidence for either one.
MEASURES = 4
_RATIOS, _RATIO_STEP = 12, 0.75


def tables() -> np.ndarray:
    """Return a feature's measures, by the ratio of training text and its level in each language."""
    ratio = 2.0 ** (np.arange(-_RATIOS, _RATIOS + 1) * _RATIO_STEP)[:, None, None]
    first, second = COUNT_OF_LEVEL[:, None], COUNT_OF_LEVEL[None, :]
    # The counts that a rate common to both languages would give.
    expected_second = (first + second) / (1 + ratio)
    expected_first = expected_second * ratio

    def odds(prior: float) -> np.ndarray:
        return np.asarray(
            np.log(
                (first + prior)
                / (expected_first + prior)
                / (second + prior)
                * (expected_second + prior)
            )
        )

    surprise = (first - expected_first) ** 2 / (expected_first / (1 + ratio) + 0.5)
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
    """Fill in each group's measures, and return the first language's margin."""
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
        margin += _GROUP_WEIGHTS[group] * odds
    return margin
