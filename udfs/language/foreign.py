"""How much of a text is not in its language, by the built-in identifier on samples of it."""

from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from fineduck.udfs import language as identifiers
from fineduck.udfs.language import Lessons

SAMPLE_BYTES, MOST_SAMPLES = 200, 10
# A short sample cannot tell close languages apart, so even a low score for the text's own suffices.
LEAST_SCORE = 0.02


class Language(NamedTuple):
    label: str
    lessons: Lessons = ()


def shares(texts: pl.Series, language: Language | None) -> pl.Series:
    """Null for a language that the identifier does not know. Samples with few letters do not count."""
    model = identifiers.load_builtin(language.lessons) if language else None
    if not (language and model and language.label in model.labels):
        return pl.Series([None] * len(texts), dtype=pl.Float64)
    parts = [_samples(text) for text in texts.to_list()]
    rows = np.repeat(np.arange(len(texts)), [len(own) for own in parts])
    samples = pa.array([sample for own in parts for sample in own], pa.large_string())
    others = pl.Series(samples).str.replace_all(r"[\p{L}\p{M}]+", "").to_arrow()
    has_words = 2 * pc.utf8_length(others).to_numpy() < pc.utf8_length(samples).to_numpy()
    is_foreign = [
        dict(ranking).get(language.label, 0) < LEAST_SCORE
        for ranking in model(samples.filter(has_words))
    ]
    counts, foreign = (
        np.bincount(rows[has_words], each, len(texts)) for each in (None, is_foreign)
    )
    return pl.Series(pa.array(foreign / np.maximum(counts, 1), mask=counts == 0))


def _samples(text: str) -> list[str]:
    parts = max(len(text.encode()) // SAMPLE_BYTES, 1)
    count, length = min(parts, MOST_SAMPLES), len(text) // parts + 1
    starts = (place * len(text) // count for place in range(count))
    return [text[start : start + length] for start in starts]
