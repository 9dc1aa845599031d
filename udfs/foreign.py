"""How much of a text is not in its language, by the built-in identifier on samples of it."""

from typing import NamedTuple

import polars as pl

from udfs import identifiers
from udfs.identifiers import Lessons

SAMPLE_BYTES, MOST_SAMPLES = 200, 10
# So little text leaves close languages in doubt, so any real chance counts for the text's own.
LEAST_SCORE = 0.02


class Language(NamedTuple):
    label: str
    lessons: Lessons = ()


def shares(texts: pl.Series, language: Language | None) -> pl.Series:
    """Null for a language that the identifier does not know. Samples with few letters do not count."""
    nothing = pl.Series([None] * len(texts), dtype=pl.Float64)
    model = identifiers.load_builtin(language.lessons) if language else None
    if not (language and model and language.label in model.labels):
        return nothing
    text, place, parts = pl.col("text"), pl.col("place"), pl.col("parts")
    count, length = parts.clip(1, MOST_SAMPLES), pl.col("length")
    samples = (
        texts.to_frame("text")
        .with_row_index("row")
        .with_columns(
            parts=(text.str.len_bytes() // SAMPLE_BYTES).clip(1).cast(pl.Int64),
            length=text.str.len_chars().cast(pl.Int64),
        )
        .with_columns(place=pl.int_ranges(count))
        .explode("place")
        .select("row", text.str.slice(place * length // count, length // parts + 1))
        .filter(2 * text.str.count_matches(r"[\p{L}\p{M}]") > text.str.len_chars())
    )
    is_foreign = [
        dict(ranking).get(language.label, 0) < LEAST_SCORE
        for ranking in model(samples["text"].to_arrow())
    ]
    found = samples.select("row", share=pl.Series(is_foreign, dtype=pl.Float64))
    means = found.group_by("row").mean().sort("row")
    return nothing.scatter(means["row"], means["share"])
