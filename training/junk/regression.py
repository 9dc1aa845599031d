"""What both models share: logistic regression, and biases that spare each language's clean text."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import optimize
from scipy.special import expit

# A language's clean text of any one source must lie this many standard deviations below the threshold.
DEVIATIONS = 3.0


def fitted(
    features: np.ndarray, targets: np.ndarray, weights: np.ndarray, variance: float
) -> tuple[np.ndarray, float]:
    """Return the coefficients, whose prior has this `variance`, and the bias. A NaN target is left out."""
    used = (weights > 0) & ~np.isnan(targets)
    features, targets, weights = features[used].astype(np.float32), targets[used], weights[used]

    def loss(terms: np.ndarray) -> tuple[float, np.ndarray]:
        odds = features @ terms[:-1].astype(np.float32) + terms[-1]
        errors = (weights * (expit(odds) - targets)).astype(np.float32)
        value = weights @ (np.logaddexp(0, odds) - targets * odds)
        value += terms[:-1] @ terms[:-1] / (2 * variance)
        return value, np.append(errors @ features + terms[:-1] / variance, errors.sum())

    start, limit = np.zeros(features.shape[1] + 1), {"maxiter": 300}
    terms = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=limit).x
    return terms[:-1], float(terms[-1])


def lowerings(clean: pl.DataFrame, log_odds: np.ndarray, languages: Sequence[str]) -> np.ndarray:
    """Return how far to lower each language's log odds, which are a column with a row for each clean text."""
    odds = pl.col("odds")
    groups = clean.select("language", "source", odds=pl.Series(log_odds)).group_by(
        "language", "source"
    )
    found = groups.agg(mean=odds.mean(), variance=odds.var(ddof=0), size=pl.len())
    # A few texts say little about the spread, so the usual one counts as ten of them.
    size, variance = pl.col("size"), pl.col("variance")
    spread = ((size * variance + 10 * variance.median()) / (size + 10)).sqrt()
    tops = found.filter(size >= 4).with_columns(top=pl.col("mean") + DEVIATIONS * spread)
    highest = dict(tops.group_by("language").agg(pl.col("top").max()).rows())
    return np.array([max(highest.get(language, 0), 0) for language in languages]).round(3)
