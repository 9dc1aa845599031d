"""Bits per byte, and multiple-choice accuracy as cloze: each choice is scored as the text's continuation."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from fineduck.stages.ablate.models import Exam, Question
from fineduck.udfs import ModelError
from fineduck.udfs.dedup.overlap import is_unspaced
from fineduck.udfs.tokenizers.subwords import Subwords

# Tokens, and how many at their end are predicted.
Request = tuple[tuple[int, ...], int]

_BATCH_TOKENS = 2048


class Scorer:
    def __init__(self, subwords: Subwords, length: int, exam: Exam) -> None:
        self._subwords, self._length, self._exam = subwords, length, exam
        self._choices = {name: self._cloze(questions) for name, questions in exam.tasks.items()}
        self._windows: list[Request] = []
        self._owners: list[int] = []
        for at, ids in enumerate(subwords.encode(exam.held_out)):
            text = (subwords.end, *ids)
            # Windows share one token, so that each of the text's is predicted once.
            windows = (text[start : start + length] for start in range(0, len(ids), length - 1))
            self._windows += [(window, len(window) - 1) for window in windows]
            self._owners += [at] * (len(self._windows) - len(self._owners))

    def _cloze(self, questions: Sequence[Question]) -> list[Request]:
        requests = []
        for question in questions:
            endings = [
                _separator(question.text, each.strip()) + each.strip() for each in question.choices
            ]
            context, *choices = self._subwords.encode([question.text.rstrip(), *endings])
            for choice in choices:
                # A long question loses its start.
                tokens = (self._subwords.end, *context, *choice)[-self._length :]
                requests.append((tokens, min(len(choice), len(tokens) - 1)))
        return requests

    def bits(self, model: Any) -> list[float]:
        """Return the cost of each held-out text."""
        bits = -log_likelihoods(model, self._windows) / math.log(2)
        return list(np.bincount(self._owners, bits, len(self._exam.held_out)))

    def accuracy(self, model: Any, task: str) -> float:
        requests = self._choices[task]
        scores = log_likelihoods(model, requests)
        if self._exam.uses_pmi:
            alone = [
                ((self._subwords.end, *ids[len(ids) - count :]), count) for ids, count in requests
            ]
            scores -= log_likelihoods(model, alone)
        else:
            scores /= [max(count, 1) for _, count in requests]
        credit, start = 0.0, 0
        for question in self._exam.tasks[task]:
            own = scores[start : start + len(question.choices)]
            start += len(own)
            # Choices that tie share the point, so that being listed first is no advantage.
            is_best = own == own.max()
            credit += is_best[question.answer] / is_best.sum()
        return float(credit / len(self._exam.tasks[task]))


def _separator(text: str, choice: str) -> str:
    if (kept := text.rstrip()) != text or not text:
        return text[len(kept) :]
    return "" if is_unspaced(text[-1]) or is_unspaced(choice[0]) else " "


def log_likelihoods(model: Any, requests: Sequence[Request]) -> np.ndarray:
    found: dict[Request, float] = {}
    with torch.inference_mode():
        for batch in _batches(sorted(set(requests), key=lambda each: (len(each[0]), each))):
            # Padding comes last, where no token attends to it.
            ids = torch.zeros(len(batch), len(batch[-1][0]), dtype=torch.int64)
            is_scored = torch.zeros_like(ids, dtype=torch.bool)
            for row, (tokens, count) in enumerate(batch):
                ids[row, : len(tokens)] = torch.tensor(tokens)
                is_scored[row, len(tokens) - count : len(tokens)] = True
            ids, is_scored = ids.to(model.device), is_scored[:, 1:].to(model.device)
            # The head is most of a small model's work, so it sees only the places that count.
            hidden = model.model(input_ids=ids, use_cache=False).last_hidden_state[:, :-1][
                is_scored
            ]
            losses = torch.nn.functional.cross_entropy(
                model.lm_head(hidden).float(), ids[:, 1:][is_scored], reduction="none"
            )
            parts = losses.cpu().double().split([count for _, count in batch])
            found.update(zip(batch, (-float(part.sum()) for part in parts), strict=True))
    if not all(map(math.isfinite, found.values())):
        raise ModelError("training has diverged. Give a --preset file with a lower learning_rate.")
    return np.array([found[request] for request in requests])


def _batches(requests: Sequence[Request]) -> Iterator[list[Request]]:
    batch: list[Request] = []
    for request in requests:
        if batch and (len(batch) + 1) * len(request[0]) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(request)
    yield batch
