"""Trains the judge. It needs PyTorch, which the product itself does without."""

import numpy as np

from fineduck.udfs.language.builtin.evidence import WIDTH
from fineduck.udfs.language.builtin.judge import Judge
from fineduck.udfs.language.builtin.search import CANDIDATES
from training.identifier.trials import Trials

_UNITS = (96, 32)
_BATCH = 512
# Without these, the judge memorizes languages by their rows, and is overconfident in some.
_NOISE, _DROPOUT, _DECAY = 0.1, 0.3, 0.3


def trained(trials: Trials, seed: int, epochs: int) -> Judge:
    import torch
    from torch import nn

    torch.manual_seed(seed)
    # One thread, so that the same trials give the same weights.
    torch.set_num_threads(1)
    sample = trials.rows[::7].astype(np.float32)
    mean, deviation = sample.mean(axis=0), sample.std(axis=0) + 0.05
    layers = [nn.Linear(*shape) for shape in zip((WIDTH, *_UNITS), (*_UNITS, 1), strict=True)]
    network = nn.Sequential(
        layers[0], nn.ReLU(), nn.Dropout(_DROPOUT), layers[1], nn.ReLU(), layers[2]
    )
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=_DECAY)
    steps = epochs * -(-len(trials.counts) // _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.004, total_steps=steps)

    starts, chance = np.cumsum(trials.counts) - trials.counts, np.random.default_rng(seed)
    for _ in range(epochs):
        order = chance.permutation(len(starts))
        for batch in np.split(order, range(_BATCH, len(order), _BATCH)):
            texts, places = np.nonzero(np.arange(CANDIDATES) < trials.counts[batch, None])
            rows = torch.from_numpy((trials.rows[starts[batch][texts] + places] - mean) / deviation)
            odds = torch.full((len(batch), CANDIDATES + 1), -1e4)
            odds[:, CANDIDATES] = 0
            odds[texts, places] = network(rows + _NOISE * torch.randn_like(rows))[:, 0]
            losses = nn.functional.cross_entropy(
                odds, torch.from_numpy(trials.answers[batch]), reduction="none"
            )
            optimizer.zero_grad()
            (losses * torch.from_numpy(trials.weights[batch])).mean().backward()
            optimizer.step()
            schedule.step()

    first, *rest = (
        np.vstack([each.weight.detach().numpy().T, each.bias.detach().numpy()]) for each in layers
    )
    # The scaling of the rows goes into the first layer.
    first[:-1] /= deviation[:, None]
    first[-1] -= (mean[:, None] * first[:-1]).sum(axis=0)
    return Judge(*(np.ascontiguousarray(layer, np.float32) for layer in (first, *rest)))
