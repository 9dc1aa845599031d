"""Fits the network to examples, the same way for the same seed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fineduck.extract.html.builtin.compiled import Array
from fineduck.extract.html.builtin.features import Description
from training.extractor.examples import Example, common_cues
from training.extractor.model import Batch, Model

EPOCHS, PAGES_A_STEP, LEARNING_RATE = 20, 8, 0.012
DECAY, EMBEDDING_DECAY = 0.2, 1.0
# Each page loses a share of its cues, and some pages most of them, as if their classes were in
# another language.
LOST_CUES, STRANGE_PAGES, LOST_BY_STRANGE = 0.3, 0.15, 0.8
EARLIER_ROUNDS = 0.3


class Cued(NamedTuple):
    """A page with its known cues, each once for an owner."""

    page: Description
    rows: Array
    owners: Array


def cued(page: Description, cues: Array) -> Cued:
    rows = np.minimum(cues.searchsorted(page.outline.cues), len(cues) - 1)
    pairs = np.unique((page.outline.owners * len(cues) + rows)[cues[rows] == page.outline.cues])
    return Cued(page, pairs % len(cues), pairs // len(cues))


def batch_of(pages: Sequence[Cued]) -> Batch:
    parts, all_lines, lines, regions = [], sum(len(each.page.lines) for each in pages), 0, 0
    for number, (page, rows, owners) in enumerate(pages):
        outline, count = page.outline, len(page.lines)
        parts.append(
            Batch(
                lines=page.lines,
                regions=page.regions,
                sizes=page.sizes,
                starts=outline.starts + lines,
                ends=outline.ends + lines,
                parents=outline.parents + regions,
                region_of=outline.region_of + regions,
                templates=outline.templates + lines,
                roots=np.full(len(page.regions), regions),
                pages=np.full(count, number),
                cues=rows,
                owners=owners + np.where(owners < count, lines, all_lines + regions - count),
            )
        )
        lines, regions = lines + count, regions + len(page.regions)
    return Batch(*map(_joined, zip(*parts, strict=True)))


def _joined(parts: Sequence[Array]) -> Tensor:
    return torch.from_numpy(np.concatenate(parts))


def trained(examples: Sequence[Example], seed: int, epochs: int = EPOCHS) -> Model:
    # Threads would add up in any order.
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    random, model = np.random.default_rng(seed), Model(common_cues(examples))
    pages = [cued(each.page, model.cues) for each in examples]
    layers = [each for each in model.parameters() if each is not model.embeddings]
    groups = [{"params": layers}, {"params": [model.embeddings], "weight_decay": EMBEDDING_DECAY}]
    optimizer = torch.optim.AdamW(groups, weight_decay=DECAY, fused=True)
    steps = [
        order[start : start + PAGES_A_STEP]
        for order in (random.permutation(len(pages)) for _ in range(epochs))
        for start in range(0, len(pages), PAGES_A_STEP)
    ]
    for done, chosen in enumerate(steps):
        for group in optimizer.param_groups:
            group["lr"] = LEARNING_RATE * np.interp((done + 1) / len(steps), [0, 0.1, 1], [0, 1, 0])
        batch = batch_of([_with_fewer_cues(pages[at], len(model.cues), random) for at in chosen])
        optimizer.zero_grad()
        _loss(model(batch), batch, [examples[at] for at in chosen]).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
    model.eval()
    return model


def _with_fewer_cues(page: Cued, cues: int, random: np.random.Generator) -> Cued:
    lost = LOST_BY_STRANGE if random.random() < STRANGE_PAGES else LOST_CUES
    is_kept = (random.random(cues) > lost)[page.rows]
    return Cued(page.page, page.rows[is_kept], page.owners[is_kept])


def _loss(answers: list[Tensor], batch: Batch, examples: Sequence[Example]) -> Tensor:
    """Add up each line's cross-entropy, and one minus each page's soft F1."""
    labels = _joined([each.labels for each in examples])
    weights = _joined([each.weights for each in examples])
    *earlier, last = (
        functional.binary_cross_entropy_with_logits(each, labels, weights, reduction="sum")
        for each in answers
    )
    sizes, chances = batch.sizes * (weights > 0), torch.sigmoid(answers[-1])
    right, found, main = (
        torch.zeros(len(examples)).index_add(0, batch.pages, sizes * share)
        for share in (chances * labels, chances, labels)
    )
    lacking = (1 - 2 * right / (found + main + 1)) * torch.tensor(
        [each.f1_weight for each in examples]
    )
    return (last + EARLIER_ROUNDS * sum(earlier) + lacking.sum()) / len(examples)
