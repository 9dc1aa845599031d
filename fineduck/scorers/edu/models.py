"""Models that give texts a score: a head that `edu train` wrote, or a ready classifier."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, Self

import numpy as np
import safetensors
import safetensors.numpy

from fineduck.base import hub, storage
from fineduck.base.errors import FineduckError
from fineduck.scorers.scorer import Score

HEAD_FORMAT = 1
_NGRAM_BATCH = 128


def transformer(threads: int | None = None) -> ModuleType:
    """Return `fineduck.udfs.features.transformer`, or say what to install."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise FineduckError(
            "encoders and hub classifiers need PyTorch. In fineduck's folder, run "
            "pip install '.[edu]'; or train without it, with `fineduck edu train --kind ngrams`."
        )
    from fineduck.udfs.features import transformer as module

    if threads:
        module.use_threads(threads)
    return module


@dataclass(frozen=True)
class Pretrained:
    """A model in the layout of transformers: a folder, or a hub's name at one commit."""

    name: str
    commit: str | None = None

    @classmethod
    def find(cls, name: str) -> Self:
        """`name` may end in `@revision`."""
        if Path(name).is_dir():
            return cls(str(Path(name).absolute()))
        repository, _, revision = name.partition("@")
        remedy = "Check the name, or download the model and give its folder."
        config = hub.download(repository, "config.json", remedy, revision or None)
        return cls(repository, Path(config).parent.name)

    def __str__(self) -> str:
        return f"{self.name}@{self.commit}" if self.commit else self.name

    def loading(self) -> AbstractContextManager[None]:
        remedy = "It must be a model that transformers loads without code of its own."
        return hub.reaching(self.name, remedy, is_local=not self.commit)

    def encoder(self, most_tokens: int, threads: int | None, **config: int) -> Score:
        module = transformer(threads)
        with self.loading():
            encode: Score = module.Encoder(self.name, self.commit, most_tokens, **config)
        return encode

    def classifier(self, threads: int | None) -> Score:
        module = transformer(threads)
        with self.loading():
            classify: Score = module.Classifier(self.name, self.commit)
        return classify


@dataclass(frozen=True)
class Head:
    """A trained model. `about` says what its features are, and what it learnt from."""

    about: dict[str, Any]
    arrays: dict[str, np.ndarray]

    def to_bytes(self) -> bytes:
        about = json.dumps({"format": HEAD_FORMAT, **self.about}, sort_keys=True)
        return safetensors.numpy.save(self.arrays, {"fineduck": about})

    def write(self, path: Path) -> None:
        with storage.replacing(path) as temporary:
            temporary.write_bytes(self.to_bytes())

    @classmethod
    def read(cls, path: Path) -> Self:
        if not path.exists():
            raise FineduckError(f"there is no Edu model at {path}. Name another with --model.")
        try:
            with safetensors.safe_open(path, "numpy") as file:
                about = json.loads((file.metadata() or {})["fineduck"])
                names = file.keys()
                arrays = {name: file.get_tensor(name) for name in names}
        except (safetensors.SafetensorError, KeyError, ValueError):
            raise FineduckError(
                f"{path} is no whole model from `fineduck edu train`. Name one, or a classifier's folder."
            ) from None
        if about["format"] != HEAD_FORMAT:
            raise FineduckError(f"{path} is from another version of fineduck. Train it again.")
        return cls(about, arrays)

    def scorer(self, threads: int | None) -> Score:
        weights, bias = self.arrays["weights"], self.arrays["bias"]
        if self.about["kind"] == "encoder":
            encode = Pretrained.find(self.about["encoder"]).encoder(self.about["tokens"], threads)
            return lambda texts: encode(texts) @ weights + bias

        from fineduck.udfs.features import ngrams

        def score_part(texts: Sequence[str]) -> np.ndarray:
            features = ngrams.weighted(ngrams.counts(texts), self.arrays["rarities"])
            return np.asarray(features @ weights + bias)

        def score(texts: Sequence[str]) -> np.ndarray:
            parts = [texts[at : at + _NGRAM_BATCH] for at in range(0, len(texts), _NGRAM_BATCH)]
            with ThreadPoolExecutor(threads) as pool:
                return np.concatenate(list(pool.map(score_part, parts)))

        return score
