"""py3langid's naive Bayes model, scored by a kernel from arrays that all workers share."""

from importlib import metadata
from pathlib import Path

import numpy as np
import platformdirs
import polars as pl
import pyarrow as pa
from filelock import FileLock

from udfs.characters import utf8
from udfs.compiled import kernel
from udfs.identifiers import Ranking
from udfs.identifiers.ranking import rankings, softmax

_ARRAYS = ("moves", "rows", "features", "weights", "priors", "classes")
# The model gives these varieties up to half the odds of plain standard text, above all in
# traditional characters. Where the standard wins, it takes their share.
VARIETIES = {"zh": ["wuu", "yue"], "ar": ["ary", "arz"]}


class NaiveBayes:
    def __init__(self) -> None:
        folder = _unpacked_model()
        *self._model, classes = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _ARRAYS
        )
        # Serbian and Uzbek have one class per script.
        labels, of_class = np.unique(classes, return_inverse=True)
        self.labels: list[str] = labels.tolist()
        self._merge = np.eye(len(labels), dtype=np.float32)[of_class]

    def __call__(self, texts: pa.Array) -> list[Ranking]:
        text = pl.col("text")
        is_shouted = text.str.contains(r"\p{Lu}") & ~text.str.contains(r"\p{Ll}")
        prepared = pl.when(is_shouted).then(text.str.to_lowercase()).otherwise(text)
        series = pl.DataFrame({"text": texts}).select(prepared.str.normalize("NFC")).to_series()
        scores = _scores(*utf8(series.to_arrow()), *self._model)
        probabilities = softmax(scores) @ self._merge
        for standard, varieties in VARIETIES.items():
            column = self.labels.index(standard)
            others = np.array([self.labels.index(variety) for variety in varieties])
            (won,) = np.nonzero(probabilities.argmax(axis=1) == column)
            probabilities[won, column] += probabilities[np.ix_(won, others)].sum(axis=1)
            probabilities[np.ix_(won, others)] = 0
        return rankings(probabilities, self.labels)


def _unpacked_model() -> Path:
    """Unpack the model into the user's cache once: that takes a second, mapping it none."""
    folder = platformdirs.user_cache_path("fineduck") / f"py3langid-{metadata.version('py3langid')}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "complete").exists():
            from py3langid.langid import MODEL_FILE, LanguageIdentifier

            model = LanguageIdentifier.from_model_file(MODEL_FILE)
            arrays = (
                np.asarray(model.tk_nextmove),
                np.asarray(model.tk_row, np.int32),
                np.asarray(model.tk_output, np.int32),
                np.ascontiguousarray(model.nb_ptc, np.float32),
                np.asarray(model.nb_pc, np.float32),
                np.asarray(model.nb_classes),
            )
            for name, array in zip(_ARRAYS, arrays, strict=True):
                np.save(folder / f"{name}.npy", array)
            (folder / "complete").touch()
    return folder


@kernel
def _scores(
    data: np.ndarray,
    offsets: np.ndarray,
    moves: np.ndarray,
    rows: np.ndarray,
    features: np.ndarray,
    weights: np.ndarray,
    priors: np.ndarray,
) -> np.ndarray:
    """Count byte n-grams with the model's automaton; return log odds, tempered by length."""
    scores = np.zeros((len(offsets) - 1, len(priors)), np.float32)
    counts = np.zeros(len(weights), np.int32)
    seen = np.empty(len(weights), np.int32)
    for text in range(len(offsets) - 1):
        state, distinct = np.int64(0), 0
        for byte in data[offsets[text] : offsets[text + 1]]:
            state = np.int64(moves[np.int64(rows[state]) * 256 + byte])
            feature = features[state]
            if feature >= 0:
                if counts[feature] == 0:
                    seen[distinct] = feature
                    distinct += 1
                counts[feature] += 1
        if distinct == 0:
            continue
        total = priors.copy()
        for feature in seen[:distinct]:
            strength = np.float32(np.log1p(counts[feature]))
            counts[feature] = 0
            row = weights[feature]
            for language in range(len(total)):
                total[language] += strength * row[language]
        scores[text] = total / np.sqrt(offsets[text + 1] - offsets[text])
    return scores
