"""Texts of one language, with the counts that metrics and editors share. Each is computed once."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from fineduck.udfs import junk
from fineduck.udfs.junk import model as junk_model
from fineduck.udfs.language import foreign
from fineduck.udfs.language.foreign import Language
from fineduck.udfs.metrics import lines, pieces, prose, repetition
from fineduck.udfs.metrics.definitions import METRICS, Metric
from fineduck.udfs.runtime import characters
from fineduck.udfs.runtime.points import CodePoints
from fineduck.udfs.tokenizers import Tokenizer
from fineduck.udfs.tokenizers.words import Words

TYPES = {"bigint": pl.Int64, "double": pl.Float64}


def _column(metric: Metric, values: pl.Series | np.ndarray) -> pl.Series:
    series = values if isinstance(values, pl.Series) else pl.Series(values)
    kind = TYPES[metric.kind]
    return (series if series.dtype == kind else series.cast(kind)).alias(metric.name)


class Batch:
    """`text` and every count have a row per text."""

    def __init__(
        self,
        texts: pa.Array,
        tokenize: Tokenizer,
        language: Language | None = None,
    ) -> None:
        self.texts, self.tokenize, self._language = texts, tokenize, language

    @cached_property
    def text(self) -> pl.Series:
        return pl.Series(self.texts)

    def alike(self, texts: pa.Array) -> "Batch":
        """Return a batch of other texts in this language."""
        return Batch(texts, self.tokenize, self._language)

    def metrics(self, only: Collection[str] | None = None) -> pl.DataFrame:
        return pl.DataFrame(
            [
                _column(metric, function(self))
                for metric, function in METRICS.items()
                if only is None or metric.name in only
            ]
        )

    @staticmethod
    def ratio(part: pl.Series, whole: pl.Series) -> pl.Series:
        """Null where there is nothing to measure, since NaN would exceed every threshold."""
        # NumPy does thousands of divisions in the time that Polars takes to plan one.
        wholes = whole.to_numpy()
        shares = part.to_numpy() / np.where(wholes == 0, np.nan, wholes)
        return pl.Series(shares, nan_to_null=True)

    @cached_property
    def points(self) -> CodePoints:
        return characters.code_points(self.texts)

    @cached_property
    def characters(self) -> pl.Series:
        return pl.Series(np.diff(self.points.offsets))

    @cached_property
    def bytes(self) -> pl.Series:
        return pl.Series(pc.binary_length(self.texts.cast(pa.large_string())))

    @cached_property
    def signs(self) -> pl.DataFrame:
        return lines.sign_counts(self.points)

    @cached_property
    def newlines(self) -> pl.Series:
        return self.signs["newlines"]

    @cached_property
    def all_lines(self) -> pl.Series:
        """The number of lines, blank ones included."""
        return self.newlines + self.signs["unended"]

    @cached_property
    def lines(self) -> pl.DataFrame:
        return lines.line_counts(self.points, self.newlines.to_numpy(writable=True))

    @cached_property
    def paragraphs(self) -> pl.DataFrame:
        return lines.paragraph_counts(self.points, self.newlines.to_numpy(writable=True))

    @cached_property
    def words(self) -> Words:
        return self.tokenize(self.texts)

    @cached_property
    def word_count(self) -> pl.Series:
        return pl.Series(np.diff(self.words.offsets))

    @cached_property
    def _spelling(self) -> tuple[np.ndarray, np.ndarray]:
        """Each distinct word's length, and the classes of its characters."""
        return np.diff(self.words.points.offsets), self.words.flags

    @cached_property
    def word_kinds(self) -> pl.DataFrame:
        lengths, flags = self._spelling
        is_content = flags & characters.CONTENT > 0
        return pl.DataFrame(
            {
                "content": self.words.sums(is_content),
                "content_characters": self.words.sums(is_content * lengths),
                "lettered": self.words.sums(flags & characters.LETTER > 0),
            }
        )

    @cached_property
    def repeated_characters(self) -> pl.DataFrame:
        words = self.words
        counts = repetition.repeated_characters(words.ids, words.offsets, self._spelling[0])
        return pl.DataFrame(dict(zip(repetition.METRICS, counts.T, strict=True)))

    @cached_property
    def repeated_words(self) -> pl.DataFrame:
        """Numbers, signs and lone letters weigh nothing, so that a formula may recur."""
        words, (lengths, flags) = self.words, self._spelling
        is_word = (flags & characters.LETTER > 0) & (flags & characters.DIGIT == 0) & (lengths > 1)
        weights = lengths * is_word
        repeated = repetition.repeated_in_runs(words.ids, words.offsets, weights, 8)
        return pl.DataFrame({"repeated": repeated, "all": self.words.sums(weights)})

    def variety(self, most: int) -> pl.Series:
        """Return the distinct share of each text's first `most` words; null if it has under half."""
        ids = pl.Series(pa.LargeListArray.from_arrays(self.words.offsets, self.words.ids))
        first = ids.list.head(most)
        counts = first.list.len()
        return self.ratio(first.list.n_unique(), counts * (2 * counts >= most))

    @cached_property
    def pieces(self) -> pieces.Pieces:
        return pieces.pieces(self.texts)

    @cached_property
    def prose(self) -> pl.DataFrame:
        return prose.totals(self.pieces, len(self.texts))

    @cached_property
    def junk_scores(self) -> pl.DataFrame:
        label = self._language.label if self._language else None
        scores = junk_model.shipped().scores(self.points, label)
        return pl.DataFrame(scores, schema=list(junk.SCORES), orient="row")

    def foreign_shares(self) -> pl.Series:
        return foreign.shares(self.text, self._language)
