"""A tuned filter for one language, and its file."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save
from scipy.special import expit

from fineduck.base.errors import FineduckError
from fineduck.udfs.features import traits

VERSION = 1
_ARRAYS = ("gram_weights", "measure_weights", "quantiles", "moments")
_REMEDY = (
    "Run `fineduck tune --save` again, or take tuned_model and its rules out of fineduck.toml."
)


@dataclass(frozen=True)
class Filter:
    """A logistic model of n-grams and metrics. `quantiles` and `moments` have a column for each of `metrics`."""

    gram_weights: np.ndarray
    measure_weights: np.ndarray
    quantiles: np.ndarray
    moments: np.ndarray
    metrics: list[str]
    bias: float

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        values = traits.metrics(texts, self.metrics)
        measures = traits.measures(values, self.metrics, self.quantiles, self.moments)
        # In doubles, or a score's rounding would depend on what else is in its batch.
        grams = traits.grams(texts) @ self.gram_weights.astype(np.float64)
        return np.asarray(expit(grams + measures @ self.measure_weights + self.bias))

    def to_bytes(self) -> bytes:
        about = {"version": VERSION, "metrics": self.metrics, "bias": self.bias}
        arrays = {name: np.ascontiguousarray(getattr(self, name)) for name in _ARRAYS}
        return bytes(save(arrays, {"tuned": json.dumps(about)}))

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with safe_open(path, "numpy") as file:
                about = json.loads(file.metadata()["tuned"])
                arrays = {name: file.get_tensor(name) for name in _ARRAYS}
        except (OSError, SafetensorError, KeyError, TypeError, ValueError):
            problem = "is no tuned filter" if path.exists() else "is missing"
            raise FineduckError(f"{path} {problem}. {_REMEDY}") from None
        if about["version"] != VERSION or set(about["metrics"]) - set(traits.metric_names()):
            raise FineduckError(f"{path} was tuned by another version of fineduck. {_REMEDY}")
        return cls(**arrays, metrics=about["metrics"], bias=about["bias"])
