"""py3langid's model, scored a byte at a time as the first release did.

It is a peer of the built-in identifier, and the yardstick for its cost.
"""

import numpy as np
import polars as pl
import pyarrow as pa
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from fineduck.udfs.language import Ranking
from fineduck.udfs.language.ranking import rankings, softmax
from fineduck.udfs.runtime.kernels import kernel
from fineduck.udfs.runtime.points import utf8


class Plain:
    def __init__(self) -> None:
        model = LanguageIdentifier.from_model_file(MODEL_FILE)
        self.labels = list(model.nb_classes)
        self._model = (
            np.asarray(model.tk_nextmove),
            np.asarray(model.tk_row, np.int32),
            np.asarray(model.tk_output, np.int32),
            np.ascontiguousarray(model.nb_ptc, np.float32),
            np.asarray(model.nb_pc, np.float32),
        )

    def __call__(self, texts: pa.Array) -> list[Ranking]:
        text = pl.col("text")
        is_shouted = text.str.contains(r"\p{Lu}") & ~text.str.contains(r"\p{Ll}")
        prepared = pl.when(is_shouted).then(text.str.to_lowercase()).otherwise(text)
        series = pl.DataFrame({"text": texts}).select(prepared.str.normalize("NFC")).to_series()
        return rankings(softmax(_scores(*utf8(series.to_arrow()), *self._model)), self.labels)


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
