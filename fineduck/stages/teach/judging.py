"""Learns a filter from a pool's labels, and judges whether and where it beats the rules."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import stats

from fineduck.stages.teach.estimate import Estimate, Labelled, estimate
from fineduck.stages.teach.learner import Fit, Learner

LEAST_OF_EACH, LEAST_CHANCE = 5, 0.9
LEAST_PER_LANGUAGE, LEAST_KEPT = 10, 3


@dataclass(frozen=True)
class Judgement:
    """`obstacles` says why a language stays with the rules. For its texts, `leaning` follows the rules."""

    fit: Fit
    leaning: np.ndarray
    estimate: Estimate
    obstacles: dict[str, str]
    obstacle: str | None


def labelled_in(rows: pl.DataFrame) -> Labelled:
    """From the columns `row`, `label` and `is_drawn`. A text in the wrong language is junk to this one."""
    decided = rows.filter(pl.col("label") != "not_sure")
    drawn = pl.col("is_drawn")
    columns = decided.select(
        pl.col("row").cast(pl.Int64),
        is_good=pl.col("label") == "keep",
        is_drawn=drawn.fill_null(False),
        is_chosen=~drawn.fill_null(True),
    )
    return Labelled(*(each.to_numpy() for each in columns))


def can_learn(labelled: Labelled, least: int = LEAST_OF_EACH) -> bool:
    return bool(min(labelled.is_good.sum(), (~labelled.is_good).sum()) >= least)


def judged(learner: Learner, labelled: Labelled) -> Judgement:
    fit = learner.fit(labelled.rows, labelled.is_good)
    leaning, weights, obstacles = learner.leaning(fit), np.zeros(len(learner.passes)), {}
    for language in sorted(set(learner.language[labelled.rows])):
        own = learner.language == language
        is_own = own[labelled.rows]
        # A language's weight is its share of the texts, kept within a factor of 2 of its share of the labels.
        size, reviewed = learner.stands_for[own].sum(), is_own.mean()
        share = np.clip(size / learner.stands_for.sum(), reviewed / 2, reviewed * 2)
        weights[own] = learner.stands_for[own] * share / max(size, 1)
        if obstacle := _obstacle_in(own, learner, leaning, labelled):
            obstacles[language] = obstacle
            leaning[own] = np.where(learner.passes[own], np.inf, -np.inf)
    found = estimate(learner.passes, leaning, weights, learner.stands_for, labelled)
    return Judgement(fit, leaning, found, obstacles, _obstacle(fit, labelled, found))


def _obstacle_in(
    own: np.ndarray, learner: Learner, leaning: np.ndarray, labelled: Labelled
) -> str | None:
    """Guard each language: if one has most of the junk, a filter could score well by removing all of it."""
    good = labelled.rows[own[labelled.rows] & labelled.is_good & ~labelled.is_chosen]
    if not learner.is_in_reach[own].any():
        return "its documents are removed before a filter could act"
    if len(good) < LEAST_KEPT:
        return "too few of its texts were kept"
    if (leaning[good] >= 0).sum() < min(len(good) / 2, learner.passes[good].sum()):
        return "the filter would lose most of its good documents"
    return None


def has_learned(fit: Fit, labelled: Labelled) -> bool:
    """Whether the scores tell kept texts from dropped ones, beyond what luck would do."""
    # Chosen texts are left out, since they were chosen for having scores near the threshold.
    odds, is_good = (
        each[~labelled.is_chosen] for each in (fit.odds[labelled.rows], labelled.is_good)
    )
    if is_good.all() or not is_good.any():
        return False
    return bool(
        stats.mannwhitneyu(odds[is_good], odds[~is_good], alternative="greater").pvalue < 0.01
    )


def _obstacle(fit: Fit, labelled: Labelled, found: Estimate) -> str | None:
    if not has_learned(fit, labelled):
        return "it does not tell the kept texts from the dropped ones better than luck would"
    if found.chance < LEAST_CHANCE:
        return f"the chance that it is better is {int(100 * found.chance)}%, and {LEAST_CHANCE:.0%} is asked"
    return None
