"""A small neural network that turns evidence into probabilities, with the same weights for all languages."""

from typing import NamedTuple

import numpy as np

from fineduck.udfs.runtime.kernels import kernel


class Judge(NamedTuple):
    """Each layer's last row is its bias. Log odds are relative to "an unknown language"."""

    first: np.ndarray
    second: np.ndarray
    last: np.ndarray


@kernel
def probabilities(
    candidates: np.ndarray, rows: np.ndarray, judge: Judge, priors: np.ndarray
) -> np.ndarray:
    """Return each candidate's probability, and in one more column that of an unknown language.

    A matrix product would be shorter, but its last digits depend on the size of the batch.
    """
    result = np.zeros((len(candidates), candidates.shape[1] + 1))
    for text in range(len(candidates)):
        result[text, -1] = 1
        for at, language in enumerate(candidates[text]):
            if language >= 0:
                hidden = _layer(_layer(rows[text, at], judge.first, 0.0), judge.second, 0.0)
                odds = _layer(hidden, judge.last, -np.inf)[0] + priors[language]
                result[text, at] = np.exp(min(odds, 300))
        total = result[text].sum()
        for at in range(result.shape[1]):
            result[text, at] /= total
    return result


@kernel
def _layer(values: np.ndarray, weights: np.ndarray, least: float) -> np.ndarray:
    sums = weights[-1].copy()
    for at in range(len(values)):
        value, row = values[at], weights[at]
        for unit in range(len(sums)):
            sums[unit] += value * row[unit]
    for unit in range(len(sums)):
        sums[unit] = max(sums[unit], least)
    return np.asarray(sums)
