"""What a tuned filter sees of a text: its wording, its shape and its metrics. No setting changes them."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from udfs import tokenizers
from udfs.batch import Batch
from udfs.edu import ngrams
from udfs.metrics import METRICS

# Stored filters depend on all of these.
WORDING, SHAPES = 1 << 14, 1 << 12
MOST_CHARACTERS = 20_000
TOKENIZER = "icu"


def metric_names() -> list[str]:
    """All but the one that needs to know the language."""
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


def ranks(values: np.ndarray, quantiles: np.ndarray) -> np.ndarray:
    """Place each metric among its language's `quantiles`, from -1 to 1. One without a value gets 0."""
    places = [
        np.searchsorted(own, column, "left") + np.searchsorted(own, column, "right")
        for own, column in zip(quantiles.T, values.T, strict=True)
    ]
    found = np.stack(places, axis=1) / len(quantiles) - 1
    return np.where(np.isnan(values) | np.isnan(quantiles[0]), 0, found)


def _openings(texts: Sequence[str]) -> pl.Series:
    return pl.Series(texts, dtype=pl.String).str.slice(0, MOST_CHARACTERS)


def _folded(texts: Sequence[str], width: int) -> np.ndarray:
    """Rows of length 1. Half of the n-grams count negatively, so that those that share a place cancel."""
    counts = ngrams.counts(texts)
    counts.data[counts.indices >= ngrams.BUCKETS // 2] *= -1
    folded = type(counts)((counts.data, counts.indices % width, counts.indptr), (len(texts), width))
    rows = folded.toarray()
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6))
