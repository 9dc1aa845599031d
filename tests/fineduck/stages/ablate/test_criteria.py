"""The ablation models' SQL against SciPy, on seeded scores."""

from itertools import combinations, pairwise

import numpy as np
import polars as pl
import pytest
from scipy import stats

from tests.fineduck.stages.ablate.support import STEPS, records, seeded_tasks
from tests.support import run_models

MODELS = [
    *(f"ablation_{name}" for name in ("scores", "tasks", "aggregates", "curves")),
    *(f"int_ablation_{name}" for name in ("segments", "replicates", "intervals")),
    "ablation_ranks",
]


def judged(tasks, categories=None):
    columns = ["model", "seed", "step", "task", "score"]
    scores = pl.DataFrame(records(tasks), columns, orient="row").with_columns(
        ablation=pl.lit("a"),
        language=pl.lit("fra_Latn"),
        category=pl.col("task").replace_strict(
            categories or {}, default=None, return_dtype=pl.String
        ),
        baseline=0.25,
        higher_is_better=True,
        min_signal_to_noise=pl.lit(None, pl.Float64),
        **dict.fromkeys(["is_control", "is_equal_size"], pl.lit(None, pl.Boolean)),
        **dict.fromkeys(["characters", "block_bytes"], pl.lit(None, pl.List(pl.Int64))),
        block_bits=pl.lit(None, pl.List(pl.List(pl.Float64))),
    )
    return run_models(MODELS, {"workspace.ablation_scores": scores.to_arrow()})


def tau_a(one, other):
    """SciPy has tau-b, which divides by the untied pairs where tau-a divides by all."""
    untied = [sum(a != b for a, b in combinations(each, 2)) for each in (one, other)]
    pairs = len(one) * (len(one) - 1) / 2
    return (
        stats.kendalltau(one, other).statistic * np.sqrt(np.prod(untied)) / pairs
        if all(untied)
        else 0
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_criteria_equal_scipys_with_ties(seed):
    # Whole answers out of 128, so that scores tie and their sums are exact.
    tasks = {name: np.round(128 * scores) / 128 for name, scores in seeded_tasks(seed).items()}
    found = (
        judged(tasks).sql("from ablation_tasks").pl().rows_by_key("task", named=True, unique=True)
    )
    step_ties = model_ties = 0
    for name, scores in tasks.items():
        means, deviations = scores.mean(axis=1), scores.std(axis=1)
        late = means[:, STEPS[-1] / 2 <= STEPS].T
        step_ties += sum(len(set(each)) < len(each) for each in means)
        model_ties += sum(len(set(each)) < len(each) for each in late)
        expected = {
            "monotonicity": np.mean([stats.spearmanr(STEPS, each).statistic for each in means]),
            "signal_to_noise": np.mean(1 / stats.variation(scores, axis=1)[deviations > 0]),
            "non_randomness": (means[:, -1].max() - 0.25) / deviations[:, -5:].mean(),
            "ordering_consistency": np.mean([tau_a(*pair) for pair in pairwise(late)]),
        }
        assert {key: found[name][key] for key in expected} == pytest.approx(expected, abs=1e-7)
    assert step_ties and model_ties


@pytest.mark.parametrize("seed", range(5))
def test_a_noisy_a_flat_and_a_random_task_are_each_rejected_for_that(seed):
    found = judged(seeded_tasks(seed)).sql("select task, rejected_for from ablation_tasks")
    assert dict(found.fetchall()) == {
        "good": [],
        "noisy": ["signal_to_noise"],
        "flat": ["monotonicity"],
        "random": ["non_randomness"],
    }


def test_scores_that_never_move_select_nothing():
    constant = {
        name: np.full((2, 3, len(STEPS)), score) for name, score in [("at", 0.25), ("over", 0.5)]
    }
    assert dict(
        judged(constant).sql("select task, rejected_for from ablation_tasks").fetchall()
    ) == {
        "at": ["monotonicity", "non_randomness"],
        "over": ["monotonicity"],
    }


def test_the_aggregate_averages_selected_tasks_within_categories_first():
    good = {f"good{seed}": seeded_tasks(seed)["good"] - 0.03 * seed for seed in range(3)}
    categories = {"good0": "reading", "good1": "reading", "good2": "knowledge"}
    found = judged(good | {"flat": seeded_tasks(0)["flat"]}, categories)
    first, second, third = (np.maximum(0, (each - 0.25) / 0.75) for each in good.values())
    assert third.min() == 0
    scores = found.sql(
        "select score from ablation_aggregates order by model, seed, step"
    ).fetchnumpy()
    assert scores["score"] == pytest.approx((((first + second) / 2 + third) / 2).ravel())


@pytest.mark.parametrize(("models", "seeds"), [(2, 2), (2, 3), (4, 3), (4, 9)])
def test_the_noise_is_students_margin_on_the_pooled_variance(models, seeds):
    scores = np.concatenate([seeded_tasks(seed)["good"] for seed in range(3)], axis=1)[
        -models:, :seeds
    ]
    finals = scores[:, :, -1]
    means, error = finals.mean(axis=1), np.sqrt(2 * finals.var(axis=1, ddof=1).mean() / seeds)
    noise = stats.t.ppf(0.975, models * (seeds - 1)) * error
    query = "from ablation_ranks where task = 'good' order by model"
    found = judged({"good": scores}).sql(query).pl()
    assert found["rank"].to_list() == stats.rankdata(-means).tolist()
    assert found["noise"].to_list() == pytest.approx([noise] * models, rel=1e-4)
    for at, close in enumerate(found["within_noise_of"]):
        others = np.flatnonzero(abs(means - means[at]) <= noise)
        assert set(close) == {"abcd"[other] for other in others if other != at}
