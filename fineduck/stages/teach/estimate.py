"""How the rules and a filter would do on all documents, from labels that need not be a random draw.

Documents fall into a few groups, by the rules' verdict and by the filter's score. The sample gives
each group's size, and its labels the share of it that is good (post-stratification). Labelling some
groups more than others then narrows their intervals, and does not bias the result.
"""

from dataclasses import dataclass

import numpy as np
from scipy import stats
from scipy.special import expit, logit

from fineduck.stages.teach.results import Figures, Interval

COVERAGE, DRAWS = 0.9, 4000
# The filter is in doubt about a text within these log odds of its threshold.
DOUBT = 0.7
# The outermost groups hold the texts that the filter cannot change, whose leaning is infinite.
_EDGES = np.array([-1e9, -2, -DOUBT, 0, DOUBT, 2, 1e9])
_LEANINGS = len(_EDGES) + 1
_KEPT_BEFORE = np.repeat([False, True], _LEANINGS)
_KEPT_AFTER = np.tile(np.append(False, _EDGES >= 0), 2)


@dataclass(frozen=True)
class Labelled:
    """The pool's labelled rows. A text was drawn at random, or chosen by the review, or a file did not say."""

    rows: np.ndarray
    is_good: np.ndarray
    is_drawn: np.ndarray
    is_chosen: np.ndarray

    def first(self, count: int) -> "Labelled":
        return Labelled(*(each[:count] for each in vars(self).values()))


@dataclass(frozen=True)
class Estimate:
    before: Figures
    after: Figures
    gain: Interval
    chance: float
    is_skewed: bool


def estimate(
    passes: np.ndarray,
    leaning: np.ndarray,
    weights: np.ndarray,
    stands_for: np.ndarray,
    labelled: Labelled,
) -> Estimate:
    """Each array has a value per text of the pool. `stands_for` counts the corpus's texts that it represents."""
    random = np.random.default_rng(0)
    groups = np.digitize(leaning, _EDGES) + _LEANINGS * passes
    sizes = _totals(groups, weights)
    # A chosen text was once in doubt, so it is atypical of a group that the filter is sure of. It is left out there.
    counts = ~labelled.is_chosen | (abs(leaning[labelled.rows]) < DOUBT)
    own, is_good = groups[labelled.rows], labelled.is_good
    good, junk = _totals(own, counts & is_good), _totals(own, counts & ~is_good)
    # The prior is one label per group, split as the filter predicts, so a group without labels gets a wide interval.
    base = logit((is_good[~labelled.is_chosen].sum() + 1) / ((~labelled.is_chosen).sum() + 2))
    expected = _totals(groups, weights * expit(base + leaning)) / (sizes + 1e-300)
    expected = expected.clip(0.1, 0.9)
    shares = random.beta(good + expected, junk + 1 - expected, (DRAWS, len(sizes)))
    # The groups' sizes have a sampling error too, unless the pool is the whole corpus.
    errors = np.sqrt(_totals(groups, weights**2 * (1 - 1 / stands_for.clip(1))))
    true_sizes = random.normal(sizes, errors, shares.shape).clip(0)
    good_sizes, junk_sizes = shares * true_sizes, (1 - shares) * true_sizes

    is_skewed = _is_skewed(_totals(own, ~labelled.is_drawn & ~labelled.is_chosen), sizes)
    if is_skewed:
        # The texts may have been picked for being good or junk. Half of the draws assume so, and take
        # the good and the junk labels each for a random sample of its kind.
        for found, given in ((good_sizes, good), (junk_sizes, junk)):
            found[: DRAWS // 2] = random.gamma(
                given + 0.2 * (sizes > 0), size=(DRAWS // 2, len(sizes))
            )

    before, after = (_rates(kept, good_sizes, junk_sizes) for kept in (_KEPT_BEFORE, _KEPT_AFTER))
    gains = after[-1] - before[-1]
    return Estimate(
        Figures(*map(_interval, before)),
        Figures(*map(_interval, after)),
        _interval(gains),
        float((gains > 0).mean()),
        is_skewed,
    )


def _totals(groups: np.ndarray, amounts: np.ndarray) -> np.ndarray:
    return np.bincount(groups, amounts, 2 * _LEANINGS)


def _is_skewed(counts: np.ndarray, sizes: np.ndarray) -> bool:
    """Whether a chi-squared test rejects that these labels per group are a random draw."""
    expected = sizes / sizes.sum() * counts.sum()
    is_large = expected >= 5
    if is_large.sum() < 2:
        return False
    distance = ((counts - expected)[is_large] ** 2 / expected[is_large]).sum()
    return bool(stats.chi2.sf(distance, is_large.sum() - 1) < 0.02)


def _rates(kept: np.ndarray, good: np.ndarray, junk: np.ndarray) -> list[np.ndarray]:
    good_kept = good @ kept / (good.sum(axis=1) + 1e-300)
    junk_removed = junk @ ~kept / (junk.sum(axis=1) + 1e-300)
    return [good_kept, junk_removed, (good_kept + junk_removed) / 2]


def _interval(draws: np.ndarray) -> Interval:
    low, high = np.quantile(draws, [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2])
    return Interval(*(round(float(each), 4) for each in (draws.mean(), low, high)))
