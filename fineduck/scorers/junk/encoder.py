"""The small model's teacher, with a head for each score that it refines."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
from safetensors import safe_open
from safetensors.numpy import save

from fineduck.scorers.edu.models import Pretrained
from fineduck.scorers.junk import HEADS, REFINED, TEACHER
from fineduck.scorers.scorer import Score
from fineduck.udfs.junk import SCORES, model
from fineduck.udfs.runtime.characters import code_points

# The heads depend on all of these. More layers cost time, and tell no more.
LAYERS, MOST_TOKENS, MOST_CHARACTERS = 6, 160, 2000
# The encoder reads only a text's start, so the small model, which reads all of it, keeps this share of the say.
SMALL_SHARE = 0.3
COLUMNS = [list(SCORES).index(name) for name in REFINED]


def teacher(threads: int | None) -> Score:
    """Return a function from texts to their vectors."""
    encode = Pretrained.find(TEACHER).encoder(MOST_TOKENS, threads, num_hidden_layers=LAYERS)
    return lambda texts: encode([text[:MOST_CHARACTERS] for text in texts])


@dataclass(frozen=True)
class Heads:
    """Both arrays have a column for each of `REFINED`, and `biases` a row for each of `languages`."""

    weights: np.ndarray
    biases: np.ndarray
    languages: list[str]

    def save(self, path: Path) -> None:
        arrays = {name: np.ascontiguousarray(getattr(self, name)) for name in ("weights", "biases")}
        path.write_bytes(save(arrays, {"languages": json.dumps(self.languages)}))

    @classmethod
    def read(cls, path: Path = HEADS) -> Self:
        with safe_open(path, "numpy") as file:
            languages = json.loads(file.metadata()["languages"])
            return cls(file.get_tensor("weights"), file.get_tensor("biases"), languages)

    def scores(self, encode: Score, language: str, texts: Sequence[str]) -> np.ndarray:
        points = code_points(pa.array(texts, pa.large_string()))
        small = model.shipped().log_odds(points, language)[:, COLUMNS]
        own = encode(texts) @ self.weights + self.biases[self.languages.index(language)]
        return model.probabilities(own + SMALL_SHARE * small)
