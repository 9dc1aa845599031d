"""The features of a tuned filter: a text's wording, shape and metrics. No setting changes them."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from fineduck.udfs import tokenizers
from fineduck.udfs.features import ngrams
from fineduck.udfs.metrics.batch import Batch
from fineduck.udfs.metrics.definitions import METRICS

# Stored filters depend on all of these.
WORDING, SHAPES = 1 << 14, 1 << 12
MOST_CHARACTERS = 20_000
TOKENIZER = "icu"
# Their log odds are measures too, with as much prior weight as a third of all the metrics' ranks.
JUNK_SCORES, JUNK_WEIGHT = ("machine_translated_score", "junk_score"), 0.2


def metric_names() -> list[str]:
    """Return all metrics but the one that needs to know the language."""
    return [metric.name for metric in METRICS if metric.name != "foreign_share"]


def grams(texts: Sequence[str]) -> np.ndarray:
    """Return a row for each text: its character n-grams, then those of its shape, as in `Aa a, 0.`"""
    shapes = (
        _openings(texts)
        .str.replace_all(r"\p{Lu}", "A")
        .str.replace_all(r"[\p{Ll}\p{Lo}\p{Lm}\p{M}]+", "a")
        .str.replace_all(r"\d+", "0")
    )
    return np.hstack([_folded(texts, WORDING), _folded(shapes.to_list(), SHAPES)])


def metrics(texts: Sequence[str], names: Sequence[str]) -> np.ndarray:
    batch = Batch(_openings(texts).to_arrow(), tokenizers.load(TOKENIZER))
    return batch.metrics(names).select(names).cast(pl.Float64).to_numpy()


def measures(
    values: np.ndarray, names: Sequence[str], quantiles: np.ndarray, moments: np.ndarray
) -> np.ndarray:
    """Return the metrics as features, in rows of a norm near 1. A missing value counts as average.

    Each metric gives two features: its rank among its language's `quantiles`, and its standard
    score by the `moments` (mean and deviation) of all languages.
    """
    places = [
        np.searchsorted(own, column, "left") + np.searchsorted(own, column, "right")
        for own, column in zip(quantiles.T, values.T, strict=True)
    ]
    ranks = np.stack(places, axis=1) / len(quantiles) - 1
    ranks[np.isnan(values) | np.isnan(quantiles[0])] = 0
    distances = np.nan_to_num((np.sqrt(values) - moments[0]) / moments[1]).clip(-3, 3)
    # People's judgements depend most on these two metrics, but only within a range.
    letters, prose = (
        np.nan_to_num(values[:, names.index(each)]) for each in ("letters", "prose_share")
    )
    cues = [
        letters.clip(0, 500) / 250,
        0.7 * np.log1p(letters),
        4 * prose.clip(0, 0.8),
        8 * prose.clip(0.7, 0.9),
    ]
    parts = [(ranks, 0.6), (distances, 0.3), (np.stack(cues, axis=1), 0.3)]
    if set(JUNK_SCORES) <= set(names):
        scores = values[:, [names.index(each) for each in JUNK_SCORES]]
        parts.append((np.log(scores / (1 - scores)).clip(-6, 3) / 2 + 1, JUNK_WEIGHT))
    return np.hstack([part * np.sqrt(weight / part.shape[1]) for part, weight in parts])


def quantiles_of(values: np.ndarray) -> np.ndarray:
    steps, known = np.linspace(0.005, 0.995, 100), (each[~np.isnan(each)] for each in values.T)
    found = [
        np.quantile(each, steps, method="nearest") if len(each) else steps * np.nan
        for each in known
    ]
    return np.stack(found, axis=1)


def moments_of(values: np.ndarray) -> np.ndarray:
    roots = np.sqrt(np.nan_to_num(values))
    return np.stack([roots.mean(axis=0), roots.std(axis=0) + 1e-9])


def _openings(texts: Sequence[str]) -> pl.Series:
    return pl.Series(texts, dtype=pl.String).str.slice(0, MOST_CHARACTERS)


def _folded(texts: Sequence[str], width: int) -> np.ndarray:
    """Return rows of norm 1. Half of the n-grams count negatively, so that collisions tend to cancel."""
    counts = ngrams.counts(texts)
    counts.data[counts.indices >= ngrams.BUCKETS // 2] *= -1
    folded = type(counts)((counts.data, counts.indices % width, counts.indptr), (len(texts), width))
    rows = folded.toarray()
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6))
