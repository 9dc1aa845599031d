"""Trains the small model. A linear model of the pieces' vectors folds into one weight for each piece."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import polars as pl
from scipy import sparse

from fineduck.udfs.junk import SCORES, model, pieces
from fineduck.udfs.junk.model import KINDS, PADDING, Model
from fineduck.udfs.runtime.characters import code_points
from fineduck.udfs.runtime.points import CodePoints
from training.junk import regression
from training.junk.vocabulary import Vocabulary

# The main directions in which languages and spellings differ are taken out of the vectors.
LANGUAGE_DIRECTIONS = 80
# For each score: the prior variance of the wording's coefficients, the weights of a bad text and
# of a sober one on sex or gambling, and what is added to the log odds, so that its rule's threshold is 0.5.
SETTINGS = {
    "adult": (2.0, 8, 15, 1.5),
    "gambling": (2.0, 8, 20, 0.5),
    "machine_translated": (6.0, 1, 1, 0.4),
    "junk": (3.0, 1, 3, 0.4),
}
# A listed word that is this common in a language's clean text or word list is an ordinary word there.
ORDINARY_IN_TEXTS, ORDINARY_PER_BILLION = 0.01, 100_000


def _by_language(texts: pl.DataFrame) -> Iterator[tuple[str, np.ndarray, CodePoints]]:
    for (language,), own in texts.with_row_index("row").group_by("language", maintain_order=True):
        yield language, own["row"].to_numpy(), code_points(own["text"].to_arrow())


def log_odds(trained: Model, texts: pl.DataFrame) -> np.ndarray:
    found = np.empty((len(texts), len(SCORES)))
    for language, rows, points in _by_language(texts):
        found[rows] = trained.log_odds(points, language)
    return found


def _blank(vocabulary: Vocabulary, clean: pl.DataFrame, words: Mapping[str, pl.DataFrame]) -> Model:
    """Return a model with no weights yet, which knows the words that are listed in each language."""
    ordinary: dict[str, set[int]] = {}
    for language, rows, points in _by_language(clean):
        slots, counts = np.unique(pieces.find(points, vocabulary.table).slots, return_counts=True)
        ordinary[language] = set(slots[counts >= max(2, ORDINARY_IN_TEXTS * len(rows))].tolist())
    for language, counted in words.items():
        common = counted.filter(pl.col("per_billion") >= ORDINARY_PER_BILLION)["word"].to_arrow()
        found = pieces.find(code_points(common), vocabulary.table).slots
        ordinary.setdefault(language, set()).update(found.tolist())
    languages = sorted({*ordinary, *vocabulary.listed})
    shared = set(np.flatnonzero(vocabulary.kinds > 0).tolist())
    exceptions = [
        sorted((own - shared) | (shared & ordinary.get(language, set()) - own))
        for language in languages
        for own in [vocabulary.listed.get(language, set())]
    ]
    return Model(
        vocabulary.table,
        vocabulary.kinds,
        np.zeros((len(vocabulary.table), len(SCORES)), np.int8),
        np.zeros(len(SCORES)),
        np.zeros((len(KINDS), len(SCORES))),
        np.zeros((len(languages) + 1, len(SCORES))),
        np.array([slot for own in exceptions for slot in own], np.int32),
        np.cumsum([0, *map(len, exceptions), 0]),
        {language: row for row, language in enumerate(languages)},
    )


def _with_franker_copies(
    listed: np.ndarray, is_adult: np.ndarray, is_sober: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each example's row and listed words: the texts, and then copies of some with more of them.

    The web texts were screened for the commonest pornographic words, and sex education may quote
    slang. Without these copies, one explicit word would outweigh all else that a text says.
    """
    copied = np.flatnonzero(is_adult | is_sober)
    franker = listed[copied]
    franker[:, KINDS.index("explicit")] += 1
    franker[:, KINDS.index("suggestive")] += is_adult[copied]
    return np.r_[np.arange(len(listed)), copied], np.vstack([listed, franker])


class Trainer:
    """`texts` are the labelled and the clean ones, but none that is set aside."""

    def __init__(
        self, vocabulary: Vocabulary, texts: pl.DataFrame, words: Mapping[str, pl.DataFrame]
    ) -> None:
        self._vocabulary, self._texts = vocabulary, texts
        self._blank = _blank(vocabulary, texts.filter("is_clean"), words)
        row_of = np.zeros(len(vocabulary.table), np.int32)
        row_of[vocabulary.slots] = np.arange(len(vocabulary.slots))
        sums = np.empty((len(texts), vocabulary.vectors.shape[1]), np.float32)
        self._sizes, self._listed = np.empty(len(texts)), np.empty((len(texts), len(KINDS)))
        for language, rows, points in _by_language(texts):
            found = pieces.find(points, vocabulary.table)
            ones, shape = np.ones(len(found.slots), np.float32), (len(rows), len(vocabulary.slots))
            holds = sparse.csr_array((ones, row_of[found.slots], found.offsets), shape)
            sums[rows], self._sizes[rows] = holds @ vocabulary.vectors, np.diff(found.offsets)
            self._listed[rows] = self._blank.totals(found, language)[1]

        # A piece weighs what it says beyond the web's average piece, so a text without pieces is a usual one.
        self._is_web = (texts["source"] == "model").to_numpy()
        self._centre = sums[self._is_web].sum(axis=0) / self._sizes[self._is_web].sum()
        self._projection = self._without_languages(sums / np.maximum(self._sizes, 1)[:, None])
        self._sums = (sums - self._sizes[:, None] * self._centre) @ self._projection

    def _without_languages(self, means: np.ndarray) -> np.ndarray:
        rows = self._texts.with_row_index("row").filter(pl.col("source").is_in(["udhr", "bare"]))
        groups = rows.group_by("language", "source", maintain_order=True).agg("row")["row"]
        centres = np.stack([means[own.to_numpy()].mean(axis=0) for own in groups])
        main = np.linalg.svd(centres - centres.mean(axis=0), full_matrices=False).Vh
        main = main[:LANGUAGE_DIRECTIONS]
        return np.asarray(np.eye(main.shape[1]) - main.T @ main)

    def trained(self, without: str | None = None) -> Model:
        """`without` names a source whose labels are left out."""
        texts, blank = self._texts, self._blank
        usual = np.where(texts["source"].to_numpy() == without, 0, texts["weight"])
        columns, kind_weights, biases = [], [], []
        for at, (name, (variance, bad_weight, sober_weight, lean)) in enumerate(SETTINGS.items()):
            wording = self._sums / (self._sizes[:, None] + PADDING[at])
            spread = np.sqrt(wording[self._is_web].var(axis=0).sum() / variance)
            targets, is_sober = texts[name].to_numpy(), texts["is_sober"].to_numpy()
            weights = usual * np.select([targets == 1, is_sober], [bad_weight, sober_weight], 1)
            rows, listed = np.arange(len(texts)), self._listed
            if name == "adult":
                rows, listed = _with_franker_copies(listed, targets == 1, is_sober)
            features = np.hstack(
                [model.densities(listed, self._sizes[rows]), wording[rows] / spread]
            )
            terms, bias = regression.fitted(features, targets[rows], weights[rows], 1.0)
            direction = self._projection @ terms[len(KINDS) :] / spread
            columns.append(
                self._vocabulary.vectors @ direction.astype(np.float32) - self._centre @ direction
            )
            kind_weights.append(terms[: len(KINDS)])
            biases.append(bias + lean)

        exact = np.stack(columns, axis=1)
        scales, weights = np.abs(exact).max(axis=0) / 127, blank.weights.copy()
        weights[self._vocabulary.slots] = (exact / scales).round()
        found = replace(
            blank,
            weights=weights,
            scales=scales,
            kind_weights=np.stack(kind_weights, axis=1),
            biases=blank.biases + biases,
        )
        clean = texts.filter("is_clean")
        for at, column in enumerate(log_odds(found, clean).T):
            found.biases[:-1, at] -= regression.lowerings(clean, column, list(found.languages))
        return found
