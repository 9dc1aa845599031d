"""Every quality metric of a text, from its characters and its words."""

import numpy as np
import polars as pl
import pyarrow as pa

from udfs import characters, repetition
from udfs.lines import fraction, line_metrics
from udfs.words import Words, offsets_of


def text_metrics(texts: pa.Array, words: Words) -> pl.DataFrame:
    """Return one row per text. A ratio with nothing to divide by is null."""
    points = characters.code_points(words.vocabulary)
    lengths = np.diff(points.offsets)
    flags = np.bitwise_or.reduceat(characters.classes[points.values], points.offsets[:-1])
    is_content = flags & characters.CONTENT > 0

    def per_text(value_of_word: np.ndarray) -> np.ndarray:
        return np.diff(offsets_of(value_of_word[words.ids])[words.offsets])

    repeated = repetition.repeated_characters(words.ids, words.offsets, lengths)
    counts = pl.DataFrame(
        {
            "words": np.diff(words.offsets),
            "content_words": per_text(is_content),
            "content_characters": per_text(is_content * lengths),
            "alpha_words": per_text(flags & characters.LETTER > 0),
            **dict(zip(repetition.METRICS, repeated.T, strict=True)),
        }
    )
    return (
        line_metrics(texts)
        .hstack(counts)
        .with_columns(
            *(fraction(name, "characters").alias(name) for name in repetition.METRICS),
            list_ratio=fraction("newlines", "words"),
            mean_word_length=fraction("content_characters", "content_words"),
            hash_ratio=fraction("hashes", "words"),
            ellipsis_ratio=fraction("ellipses", "words"),
            alpha_word_ratio=fraction("alpha_words", "words"),
        )
        .drop("newlines", "hashes", "ellipses", "content_characters", "alpha_words")
        .cast({pl.UInt32: pl.Int64})
    )
