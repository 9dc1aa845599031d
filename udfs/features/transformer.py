"""Frozen encoders and pretrained classifiers, on a GPU where there is one. Needs the `edu` extra."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
import transformers

from fineduck.udfs import ModelError

MOST_TOKENS = 512
# No tokenizer gets fewer than 512 tokens from this much, so the rest need not be tokenized.
_MOST_CHARACTERS = 16_000
# A CPU is quickest while a batch fits its cache.
_BATCH_TOKENS = {"cpu": 1024, "cuda": 32_768, "mps": 8192}

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def use_threads(count: int) -> None:
    torch.set_num_threads(count)


def require_regression(name: str, revision: str | None) -> None:
    """Any other model would load too, with a head of random weights or of classes."""
    config = transformers.AutoConfig.from_pretrained(
        name, revision=revision, trust_remote_code=False
    )
    has_head = any("ForSequenceClassification" in each for each in config.architectures or [])
    if not has_head or config.num_labels != 1:
        raise ModelError(
            f"{name} does not give one score per text. Name a regression classifier, or put a "
            "head on an encoder with `fineduck edu train --encoder`."
        )


class _Frozen:
    def __init__(
        self, kind: Any, name: str, revision: str | None, most_tokens: int, **config: int
    ) -> None:
        source = {"revision": revision, "trust_remote_code": False}
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, **source)
        self._device = device()
        self._model = kind.from_pretrained(name, dtype=torch.float32, **source, **config)
        self._model.to(self._device).eval()
        positions = getattr(self._model.config, "max_position_embeddings", most_tokens)
        self._most_tokens = min(most_tokens, positions)

    def _batches(self, lengths: Sequence[int]) -> Iterator[list[int]]:
        """Group texts of similar length, so that little padding is needed."""
        batch: list[int] = []
        for at in sorted(range(len(lengths)), key=lengths.__getitem__):
            if batch and (len(batch) + 1) * lengths[at] > _BATCH_TOKENS[self._device]:
                yield batch
                batch = []
            batch.append(at)
        yield batch

    def _map(self, texts: Sequence[str], read: Callable[[Any], torch.Tensor]) -> np.ndarray:
        openings = [text[:_MOST_CHARACTERS] for text in texts]
        ids = self._tokenizer(openings, truncation=True, max_length=self._most_tokens)["input_ids"]
        rows: dict[int, np.ndarray] = {}
        with torch.inference_mode():
            for batch in self._batches([len(each) for each in ids]):
                inputs = self._tokenizer.pad(
                    {"input_ids": [ids[at] for at in batch]}, return_tensors="pt"
                )
                rows.update(zip(batch, read(inputs.to(self._device)).cpu().numpy(), strict=True))
        return np.stack([rows[at] for at in range(len(texts))])


class Encoder(_Frozen):
    def __init__(
        self, name: str, revision: str | None, most_tokens: int = MOST_TOKENS, **config: int
    ) -> None:
        """`config` changes the model's own, as `num_hidden_layers` does to use only its first layers."""
        super().__init__(transformers.AutoModel, name, revision, most_tokens, **config)

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """Return the mean token vectors of the middle layer (for form) and the last (for meaning)."""

        def pooled(inputs: Any) -> torch.Tensor:
            layers = self._model(**inputs, output_hidden_states=True).hidden_states
            tokens = torch.cat([layers[len(layers) // 2], layers[-1]], dim=2)
            mask = inputs["attention_mask"].unsqueeze(2)
            means: torch.Tensor = (tokens * mask).sum(1) / mask.sum(1).clamp(min=1)
            return means

        return self._map(texts, pooled)


class Classifier(_Frozen):
    def __init__(self, name: str, revision: str | None) -> None:
        require_regression(name, revision)
        super().__init__(
            transformers.AutoModelForSequenceClassification, name, revision, MOST_TOKENS
        )

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        return self._map(texts, lambda inputs: self._model(**inputs).logits[:, 0])
