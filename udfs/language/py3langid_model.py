"""py3langid's naive Bayes model, scored by a kernel from arrays that all workers share."""

from contextlib import suppress
from importlib import metadata
from pathlib import Path

import numpy as np
import platformdirs
import polars as pl
import pyarrow as pa
from filelock import FileLock

from fineduck.udfs import ModelError
from fineduck.udfs.language import Ranking
from fineduck.udfs.language.ranking import rankings, softmax
from fineduck.udfs.runtime.characters import CAPITAL, SMALL, classes, code_points, composed, utf8
from fineduck.udfs.runtime.kernels import helper, kernel, prefetch

_ARRAYS = ("moves", "rows", "features", "weights", "priors", "classes")
# The model gives these varieties up to half the odds of plain standard text, above all in
# traditional characters. Where the standard wins, it takes their share.
VARIETIES = {"zh": ["wuu", "yue"], "ar": ["ary", "arz"]}
# Scoring waits on memory. So a weight is kept in 16 bits, as a whole number of these steps, which
# loses nothing, and a feature's weights fill whole cache lines.
_STEP, _PER_CACHE_LINE = 1 / 1024, 32
# How many stretches of a text are walked in turns, and how many features early one is fetched.
_LANES, _AHEAD = 16, 6


class NaiveBayes:
    def __init__(self) -> None:
        *self._model, names = _arrays()
        # Serbian and Uzbek have one class per script.
        labels, of_class = np.unique(names, return_inverse=True)
        self.labels: list[str] = labels.tolist()
        self._merge = np.eye(len(labels), dtype=np.float32)[of_class]

    def __call__(self, texts: pa.Array) -> list[Ranking]:
        scores = np.zeros((len(texts), len(self._merge)), np.float32)
        moves, rows, features, weights, priors = self._model
        _score(*utf8(_prepared(texts)), moves, rows, features, weights, priors, scores)
        probabilities = softmax(scores) @ self._merge
        for standard, varieties in VARIETIES.items():
            column = self.labels.index(standard)
            others = np.array([self.labels.index(variety) for variety in varieties])
            (won,) = np.nonzero(probabilities.argmax(axis=1) == column)
            probabilities[won, column] += probabilities[np.ix_(won, others)].sum(axis=1)
            probabilities[np.ix_(won, others)] = 0
        return rankings(probabilities, self.labels)


def _prepared(texts: pa.Array) -> pa.Array:
    """Return the texts in NFC, and in small letters those that have only capitals."""
    points = code_points(texts)
    (shouted,) = np.nonzero(points.flags(classes)[0] & (CAPITAL | SMALL) == CAPITAL)
    if len(shouted):
        series = pl.Series(texts)
        calm = series.gather(shouted).str.to_lowercase().str.normalize("NFC")
        texts = series.scatter(shouted, calm).to_arrow()
    return composed(texts, points)


def _in_steps(weights: np.ndarray) -> np.ndarray:
    steps = (np.asarray(weights, np.float32) / np.float32(_STEP)).astype(np.int16)
    if not np.array_equal(steps * np.float32(_STEP), weights):
        raise ModelError("this py3langid has weights of another kind. Install version 0.4.0.")
    return np.ascontiguousarray(np.pad(steps, [(0, 0), (0, -steps.shape[1] % _PER_CACHE_LINE)]))


def _arrays() -> list[np.ndarray]:
    """Unpack the model into the user's cache once: that takes a second, mapping it none."""
    version = metadata.version("py3langid")
    folder = platformdirs.user_cache_path("fineduck") / f"py3langid-{version}-int16"
    if arrays := _mapped(folder):
        return arrays
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            if not _mapped(folder):
                for name, array in zip(_ARRAYS, _unpacked(), strict=True):
                    np.save(folder / "unfinished.npy", array)
                    (folder / "unfinished.npy").replace(folder / f"{name}.npy")
    return _mapped(folder) or _unpacked()


def _mapped(folder: Path) -> list[np.ndarray]:
    """Return none if one is missing or cut short."""
    with suppress(OSError, ValueError, EOFError):
        return [np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _ARRAYS]
    return []


def _unpacked() -> list[np.ndarray]:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    model = LanguageIdentifier.from_model_file(MODEL_FILE)
    return [
        np.asarray(model.tk_nextmove),
        np.asarray(model.tk_row, np.int32),
        np.asarray(model.tk_output, np.int32),
        _in_steps(model.nb_ptc),
        np.asarray(model.nb_pc, np.float32),
        np.asarray(model.nb_classes),
    ]


@helper
def _walk(text: np.ndarray, moves: np.ndarray, rows: np.ndarray, states: np.ndarray) -> None:
    """Note the automaton's state after each byte.

    Each move waits on the last, so several lanes go in turns, as if each began the text. The true
    walk then enters each lane and corrects it until the two agree, which is within an n-gram.
    """
    length = len(text) // _LANES
    for step in range(length):
        for lane in range(_LANES):
            at = lane * length + step
            state = states[at - 1] if step else 0
            states[at] = moves[np.int64(rows[state]) * 256 + text[at]]
    at = length
    while at < len(text):
        state = moves[np.int64(rows[states[at - 1] if at else 0]) * 256 + text[at]]
        if at < length * _LANES and states[at] == state:
            at = (at // length + 1) * length
        else:
            states[at] = state
            at += 1


@kernel
def _score(
    data: np.ndarray,
    offsets: np.ndarray,
    moves: np.ndarray,
    rows: np.ndarray,
    features: np.ndarray,
    weights: np.ndarray,
    priors: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Count byte n-grams with the model's automaton; give log odds, tempered by length."""
    counts = np.zeros(len(weights), np.int32)
    seen = np.zeros(len(weights) + _AHEAD + 1, np.int32)
    width = weights.shape[1]
    total = np.zeros(width, np.float32)
    strengths = np.zeros(256, np.float32)
    for count in range(len(strengths)):
        strengths[count] = np.log1p(np.int32(count))

    for text in range(len(scores)):
        states = np.empty(offsets[text + 1] - offsets[text], np.int32)
        _walk(data[offsets[text] : offsets[text + 1]], moves, rows, states)
        distinct = 0
        for at in range(len(states)):
            feature = features[states[at]]
            if feature >= 0:
                seen[distinct] = feature
                distinct += counts[feature] == 0
                counts[feature] += 1
        if distinct == 0:
            continue
        for language in range(len(priors)):
            total[language] = priors[language]
        for at in range(distinct):
            for line in range(0, width, _PER_CACHE_LINE):
                prefetch(weights, seen[at + _AHEAD] * width + line)
            feature, count = seen[at], counts[seen[at]]
            counts[feature] = 0
            strength = strengths[count] if count < 256 else np.float32(np.log1p(np.int32(count)))
            strength *= np.float32(_STEP)
            for language in range(width):
                total[language] += strength * np.float32(weights[feature, language])
        for language in range(len(priors)):
            scores[text, language] = total[language] / np.sqrt(len(states))
