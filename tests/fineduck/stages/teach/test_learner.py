"""The learner and the ranges, against independent oracles."""

import numpy as np
import polars as pl
import pytest
from scipy.special import expit, logit
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from fineduck.scorers.tuned.model import Filter
from fineduck.stages.teach import judging
from fineduck.stages.teach.estimate import Labelled, estimate
from fineduck.stages.teach.learner import Learner
from tests.fineduck.stages.teach.support import GOOD, crawl


def pool_of(records, languages):
    frame = pl.DataFrame(records).with_columns(language=pl.Series(languages))
    return frame.with_columns(removed_by=pl.lit(None, pl.String), is_in_reach=True, stands_for=1.0)


def test_a_labelled_text_is_scored_without_its_label_and_the_saved_filter_scores_the_rest_alike(
    tmp_path,
):
    pool = pool_of(crawl(0, 12), ["swh_Latn", "swh_Latn", "swc_Latn"] * 16)
    learner, rows = Learner(pool), np.arange(30)
    is_good = np.array([name.startswith(GOOD) for name in pool["id"]])[rows]
    fit = learner.fit(rows, is_good)
    oracle, likeness = (
        KernelRidge(alpha=1, kernel="precomputed"),
        learner._kernel_of(rows)[:, rows],
    )
    alone = cross_val_predict(oracle, likeness, 2.0 * is_good - 1, cv=LeaveOneOut())
    assert fit.odds[rows] == pytest.approx(fit.slope * alone + fit.offset, abs=1e-3)

    rest = pool.with_columns(odds=fit.odds)[30:].filter(language="swc_Latn")
    (tmp_path / "filter").write_bytes(learner.filter(fit, "swc_Latn").to_bytes())
    saved = Filter.read(tmp_path / "filter")
    assert logit(saved(rest["text"].to_list())) == pytest.approx(rest["odds"].to_list(), abs=1e-3)
    assert np.isfinite(saved(["", " ", "\u0000", "字" * 100_000])).all()


@pytest.mark.parametrize("last_good", [79, 119])
def test_a_language_that_has_most_of_the_junk_is_not_removed_whole(last_good):
    records = [each for each in crawl(0, 120) if each["id"].startswith("good")]
    pool, rows = pool_of(records, ["swh_Latn"] * 80 + ["swc_Latn"] * 40), np.arange(120)
    is_good = (rows < 80) | ((rows % 2 == 0) & (rows <= last_good))
    found = judging.judged(Learner(pool), Labelled(rows, is_good, rows >= 0, rows < 0))
    assert list(found.obstacles) == ["swc_Latn"] and (found.leaning[80:] >= 0).all()


@pytest.mark.parametrize("way", ["drawn", "chosen", "by_verdict", "by_label"])
def test_a_range_holds_the_true_figure_about_nine_times_in_ten(way):
    random, held, size = np.random.default_rng(0), [], 20_000
    is_good = random.random(size) < 0.7
    passes = random.random(size) < np.where(is_good, 0.8, 0.25)
    leaning = random.normal(np.where(is_good, 2, -2), 2) + logit(np.where(passes, 0.7, 0.3))
    true = [(leaning[is_good] >= 0).mean(), (leaning[~is_good] < 0).mean()]
    chances = {
        "chosen": expit(-3 * abs(leaning)),
        "by_verdict": 5.0 - 4 * passes,
        "by_label": 5.0 - 4 * is_good,
    }.get(way, np.ones(size))
    is_chosen = (np.arange(200) < 100) & (way == "chosen")
    is_drawn = ~is_chosen & (way in {"drawn", "chosen"})
    for _ in range(60):
        rows = np.where(
            is_drawn, random.choice(size, 200), random.choice(size, 200, p=chances / chances.sum())
        )
        # The pool has the labelled texts and a sample, in which each text stands for 20.
        pool, stands_for = (
            np.append(rows, random.choice(size, 1000)),
            np.repeat([0.0, 20], [200, 1000]),
        )
        labelled = Labelled(np.arange(200), is_good[rows], is_drawn, is_chosen)
        found = estimate(passes[pool], leaning[pool], stands_for, stands_for, labelled).after
        held += [
            each.low <= value <= each.high
            for each, value in zip([found.good_kept, found.junk_removed], true, strict=True)
        ]
    assert 0.8 <= np.mean(held) <= (0.97 if way == "drawn" else 1)
