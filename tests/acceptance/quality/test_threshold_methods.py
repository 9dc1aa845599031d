"""Each method's SQL against NumPy, on samples large enough to need no safeguard."""

import numpy as np
import polars as pl
import pytest

from tests.support import ROOT, run_models

pytestmark = pytest.mark.figures

RULES = pl.read_csv(ROOT / "seeds" / "rules.csv")
ANCHORS = pl.read_csv(ROOT / "seeds" / "english_anchors.csv")
ADAPTED = RULES.filter(pl.col("rule").is_in(ANCHORS["rule"].to_list()))
MODELS = [
    "metric_statistics",
    "int_priors",
    "threshold_formulas",
    "threshold_candidates",
    "int_derived_thresholds",
]
NO_LISTS = "select '' as language, '' as status, '' as source, 0 as sample_size"
SHAPES = {"mean_word_length": (30, 30, 12), "alpha_word_ratio": (30, 6, 1), "line_punct_ratio": (4, 3, 1)}  # fmt: skip


def models(size):
    random = np.random.default_rng(0)
    samples = {}
    for metric in sorted(set(ADAPTED["metric"])):
        for corpus in ("crawl", "reference"):
            a, b, scale = SHAPES.get(metric, (1, 15, 1))
            samples[corpus, metric] = np.sort(random.beta(a, b, size) * scale)
    inputs = {
        "rules": RULES.to_arrow(),
        "english_anchors": ANCHORS.to_arrow(),
        "recipe_rules": pl.read_csv(ROOT / "seeds" / "recipe_rules.csv").to_arrow(),
        "language_recipes": "select 'swh_Latn' as language, 'fineweb2' as recipe",
        "reference_corpora": "select 'swh_Latn' as language, 'usable' as status",
        "int_metric_samples": pl.DataFrame(
            [("swh_Latn", *key, values.tolist(), size) for key, values in samples.items()],
            ["language", "corpus", "metric", "sorted_values", "telling_documents"],
            orient="row",
        ).to_arrow(),
    }
    inputs |= {
        "workspace.methods": "select 'repetition' as rule_group, 'mean_std' as method",
        "stopword_lists": NO_LISTS,
        "contamination": NO_LISTS,
    }
    return samples, run_models(MODELS, inputs)


def candidates(size):
    samples, connection = models(size)
    found = connection.sql("from threshold_candidates").pl()
    return samples, found.join(ADAPTED, on="rule").join(
        ANCHORS, on=["rule", "corpus"], suffix="_english"
    )


def formula(row, values):
    english, is_floor = row["english_threshold"], row["direction"] == "below"
    share = row["removed_share_english"]
    return {
        "english": english,
        "mean_std": values.mean() + (english - row["mean"]) / row["deviation"] * values.std(),
        "quantile": np.quantile(values, share if is_floor else 1 - share),
        "ten_tail": np.quantile(values, 0.1 if is_floor else 0.9),
        "median_ratio": english * np.median(values) / row["median"] if row["median"] else None,
    }[row["method"]]


def test_each_method_equals_numpy():
    samples, found = candidates(20_000)
    assert len(found) == 5 * 2 * len(ADAPTED)
    errors = []
    for row in found.iter_rows(named=True):
        values = samples[row["corpus"], row["metric"]]
        expected, is_floor = formula(row, values), row["direction"] == "below"
        if expected is None:
            assert (row["formula_threshold"], row["trust"]) == (None, 0)
            continue
        errors.append(abs(row["formula_threshold"] - expected))
        if row["metric"] == "mean_word_length":
            expected = np.floor(expected) if is_floor else np.ceil(expected)
        assert row["threshold"] == pytest.approx(expected, abs=1e-4), row
        crawl = samples["crawl", row["metric"]]
        fails = crawl < row["threshold"] if is_floor else crawl > row["threshold"]
        assert row["removed_share"] == pytest.approx(fails.mean(), abs=1e-4)
    print(f"\n{len(errors)} formulas, largest difference {max(errors):.1e}")
    assert max(errors) < 1e-5


def test_a_threshold_is_called_english_only_if_it_is_the_english_one():
    connection = models(900)[1]
    found = connection.sql("from int_derived_thresholds").pl().join(ADAPTED, on="rule")
    is_english = pl.col("threshold") == pl.col("english_threshold")
    assert found.filter(pl.col("source") == "default", ~is_english).is_empty()
    assert found.filter(pl.col("method") == "english", ~is_english).is_empty()
    # A formula that counts for under a hundredth still moves the last digits, and so names the value.
    faint = connection.sql(
        "select rule, method, threshold from threshold_candidates where trust between 1e-6 and 0.01"
    ).pl()
    moved = found.join(faint, on=["rule", "method", "threshold"]).filter(~is_english)
    assert set(moved.select("method", "source", "sample_size").rows()) == {
        ("mean_std", "crawl", 900)
    }


def test_a_formula_that_is_held_back_names_its_safeguard():
    named = {
        size: candidates(size)[1].filter(
            pl.col("method") != "english", pl.col("formula_threshold") > 0
        )
        for size in (10, 300, 5000)
    }
    assert set(named[10]["safeguard"]) == {"too_few_documents"}
    assert set(named[300]["safeguard"]) == {"crawl_as_reference", "tighter_repetition", "thin_tail"}
    assert set(named[5000]["safeguard"]) == {None}


def test_trust_grows_with_the_sample_from_none_to_whole():
    trusts = []
    for size in (10, 100, 1000, 5000):
        found = candidates(size)[1].filter(
            pl.col("method") != "english", pl.col("formula_threshold").is_not_null()
        )
        trusts.append(found.sort("rule", "corpus", "method")["trust"].to_numpy())
    assert not trusts[0].any()
    assert (trusts[-1] == 1).all()
    assert np.all(np.diff([trust.mean() for trust in trusts]) > 0)
