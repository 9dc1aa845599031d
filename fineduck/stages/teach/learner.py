"""Ridge regression from a text's traits to its label, and the two thresholds that follow.

It is solved in its dual form, with a kernel over the few hundred labelled texts. That is quick enough
to do after every answer, and gives leave-one-out scores at no further cost.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import optimize
from scipy.special import expit

from fineduck.scorers.tuned.model import Filter
from fineduck.udfs.features import traits

# The prior variances of the n-grams' weights, of a language's offset and of the bias. The noise has 1.
GRAMS, LANGUAGE, BIAS = 2.0, 0.3, 10.0
_TEXTS_AT_ONCE = 256


@dataclass(frozen=True)
class Fit:
    """`odds` has the log odds of each text of the pool, leave-one-out for a labelled one.

    A text that the rules pass stays from `-margin` on, and one that they fail is rescued from `margin` on.
    """

    rows: np.ndarray
    duals: np.ndarray
    slope: float
    offset: float
    margin: float
    odds: np.ndarray


class Learner:
    def __init__(self, pool: pl.DataFrame) -> None:
        self.passes = pool["removed_by"].is_null().to_numpy()
        self.stands_for = pool["stands_for"].to_numpy()
        self.is_in_reach = pool["is_in_reach"].to_numpy()
        self.language, self.metrics = pool["language"].to_numpy(), traits.metric_names()
        self._grams = np.empty((len(pool), traits.WORDING + traits.SHAPES), np.float32)
        values = np.empty((len(pool), len(self.metrics)))
        for start in range(0, len(pool), _TEXTS_AT_ONCE):
            texts = pool["text"].slice(start, _TEXTS_AT_ONCE).to_list()
            part = slice(start, start + len(texts))
            self._grams[part], values[part] = (
                traits.grams(texts),
                traits.metrics(texts, self.metrics),
            )
        is_sampled, self._moments = self.stands_for > 0, traits.moments_of(values)
        self._quantiles, rows, measures = {}, [], []
        for language in sorted(set(self.language)):
            own = self.language == language
            usual = traits.quantiles_of(values[own & is_sampled if is_sampled[own].any() else own])
            self._quantiles[language] = usual
            rows.append(np.flatnonzero(own))
            measures.append(traits.measures(values[own], self.metrics, usual, self._moments))
        self._measures = np.vstack(measures)[np.concatenate(rows).argsort()]
        self._kernel: dict[int, np.ndarray] = {}

    def _kernel_of(self, rows: np.ndarray) -> np.ndarray:
        """Return the kernel between these rows and the whole pool. Each row is cached."""
        if new := [row for row in rows if row not in self._kernel]:
            found = (
                GRAMS * (self._grams[new] @ self._grams.T)
                + self._measures[new] @ self._measures.T
                + LANGUAGE * (self.language[new, None] == self.language)
            )
            self._kernel.update(zip(new, found + BIAS, strict=True))
        return np.stack([self._kernel[row] for row in rows])

    def fit(self, rows: np.ndarray, is_good: np.ndarray) -> Fit:
        """`is_good` has a label for each of `rows`."""
        kernel, targets = self._kernel_of(rows), np.where(is_good, 1.0, -1.0)
        inverse = np.linalg.inv(kernel[:, rows] + np.eye(len(rows)))
        duals = inverse @ targets
        scores = duals @ kernel
        scores[rows] = targets - duals / np.diag(inverse)
        reached = self.is_in_reach[rows]
        weights = 0.5 / np.where(is_good, is_good.mean(), 1 - is_good.mean())
        slope, offset, margin = _calibrated(
            *(each[reached] for each in (scores[rows], self.passes[rows], is_good, weights))
        )
        return Fit(rows, duals, slope, offset, margin, slope * scores + offset)

    def leaning(self, fit: Fit) -> np.ndarray:
        """Return each text's log odds above its threshold. It is kept if that is 0 or more."""
        found = fit.odds + np.where(self.passes, fit.margin, -fit.margin)
        return np.where(self.is_in_reach, found, np.where(self.passes, np.inf, -np.inf))

    def filter(self, fit: Fit, language: str) -> Filter:
        duals = fit.slope * fit.duals
        own = duals[self.language[fit.rows] == language].sum()
        return Filter(
            (GRAMS * duals @ self._grams[fit.rows]).astype(np.float32),
            duals @ self._measures[fit.rows],
            self._quantiles[language],
            self._moments,
            self.metrics,
            float(fit.offset + BIAS * duals.sum() + LANGUAGE * own),
        )


def _calibrated(
    scores: np.ndarray, passes: np.ndarray, is_good: np.ndarray, weights: np.ndarray
) -> tuple[float, float, float]:
    """Fit log odds to the scores and the rules' verdict. The `weights` make good and junk count the same."""
    if len(scores) < 2:
        return 0.0, 0.0, 1.0
    centre, spread = np.average(scores, weights=weights), scores.std() + 1e-9
    inputs = np.stack([(scores - centre) / spread, np.ones(len(scores)), passes - 0.5], axis=1)
    # The prior trusts the rules' verdict a little.
    prior, stiffness = np.array([0, 0, 0.5]), np.array([0.3, 0.01, 2])

    def loss(terms: np.ndarray) -> tuple[float, np.ndarray]:
        odds, pull = inputs @ terms, stiffness * (terms - prior)
        value = weights @ (np.logaddexp(0, odds) - is_good * odds) + pull @ (terms - prior) / 2
        return value, (weights * (expit(odds) - is_good)) @ inputs + pull

    bounds = [(0, None), (None, None), (0, None)]
    slope, offset, trust = optimize.minimize(loss, prior, jac=True, bounds=bounds).x
    return slope / spread, offset - slope * centre / spread, float(trust / 2)
