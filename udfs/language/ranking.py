"""From a model's probabilities to the labels worth reporting."""

from collections.abc import Sequence

import numpy as np

from fineduck.udfs.language import LEAST_REPORTED_SCORE, Ranking


def rankings(probabilities: np.ndarray, labels: Sequence[str]) -> list[Ranking]:
    """Scores are rounded, so that no verdict depends on a machine's order of summation."""
    scores = np.minimum(probabilities.astype(np.float64), 1).round(4)
    is_reported = scores > LEAST_REPORTED_SCORE
    is_reported[np.arange(len(scores)), scores.argmax(axis=1)] = True
    result: list[Ranking] = [[] for _ in scores]
    rows, columns = np.nonzero(is_reported)
    found = scores[rows, columns]
    for at in np.argsort(-found, kind="stable").tolist():
        result[rows[at]].append((labels[columns[at]], float(found[at])))
    return result


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
