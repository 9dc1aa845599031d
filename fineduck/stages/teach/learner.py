"""Ridge regression from a text's traits to its label, and the two thresholds that follow.

With a few hundred labels it is solved over pairs of texts. That is quick enough to do after every
answer, and gives each label's score from all the others at no further cost.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import optimize
from scipy.special import expit

from fineduck.scorers.tuned.model import Filter
from fineduck.udfs.features import traits

# How much each part may count before any label says otherwise, against a noise of 1.
GRAMS, LANGUAGE, BIAS = 2.0, 0.3, 10.0
_TEXTS_AT_ONCE = 256


@dataclass(frozen=True)
class Fit:
    """`odds` has the log odds of each text of the pool, a labelled one's without its own label.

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
        self._likeness: dict[int, np.ndarray] = {}

    def _likeness_to(self, rows: np.ndarray) -> np.ndarray:
        """Return how alike each text of the pool is to each of these."""
        if new := [row for row in rows if row not in self._likeness]:
            found = (
                GRAMS * (self._grams[new] @ self._grams.T)
                + self._measures[new] @ self._measures.T
                + LANGUAGE * (self.language[new, None] == self.language)
            )
            self._likeness.update(zip(new, found + BIAS, strict=True))
        return np.stack([self._likeness[row] for row in rows])

    def fit(self, rows: np.ndarray, is_good: np.ndarray) -> Fit:
        """`is_good` has a label for each of `rows`."""
        likeness, targets = self._likeness_to(rows), np.where(is_good, 1.0, -1.0)
        inverse = np.linalg.inv(likeness[:, rows] + np.eye(len(rows)))
        duals = inverse @ targets
        scores = duals @ likeness
        scores[rows] = targets - duals / np.diag(inverse)
        reached = self.is_in_reach[rows]
        weights = 0.5 / np.where(is_good, is_good.mean(), 1 - is_good.mean())
        slope, offset, margin = _calibrated(
            *(each[reached] for each in (scores[rows], self.passes[rows], is_good, weights))
        )
        return Fit(rows, duals, slope, offset, margin, slope * scores + offset)

    def leaning(self, fit: Fit) -> np.ndarray:
        """How far each text is from its threshold; it is kept from 0 on."""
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
    # Until the labels say otherwise, the rules are somewhat right.
    prior, stiffness = np.array([0, 0, 0.5]), np.array([0.3, 0.01, 2])

    def loss(terms: np.ndarray) -> tuple[float, np.ndarray]:
        odds, pull = inputs @ terms, stiffness * (terms - prior)
        value = weights @ (np.logaddexp(0, odds) - is_good * odds) + pull @ (terms - prior) / 2
        return value, (weights * (expit(odds) - is_good)) @ inputs + pull

    bounds = [(0, None), (None, None), (0, None)]
    slope, offset, trust = optimize.minimize(loss, prior, jac=True, bounds=bounds).x
    return slope / spread, offset - slope * centre / spread, float(trust / 2)
