"""The network of `extract/html/builtin/network.py` in PyTorch, on several pages laid end to end."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.numpy import save
from torch import Tensor, nn
from torch.nn import functional

from fineduck.extract.html.builtin.compiled import Array
from fineduck.extract.html.builtin.features import LINE_FEATURES, REGION_FEATURES
from fineduck.extract.html.builtin.network import SLACK, WINDOW

LINE_UNITS, REGION_UNITS, CUE_UNITS, GATES, ROUNDS = 32, 32, 16, 8, 2
DROPOUT = 0.1


class Batch(NamedTuple):
    """Several pages' descriptions, concatenated, with their indices shifted to match."""

    lines: Tensor
    regions: Tensor
    sizes: Tensor
    starts: Tensor
    ends: Tensor
    parents: Tensor
    region_of: Tensor
    templates: Tensor
    roots: Tensor  # the first region of each region's page
    pages: Tensor  # each line's page
    cues: Tensor  # rows of the embeddings
    owners: Tensor


def _at(rows: Tensor, places: Tensor) -> Tensor:
    return rows.index_select(0, places)


class Round(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gates = nn.Linear(LINE_UNITS, GATES)
        self.regions = nn.Linear(REGION_UNITS + 3 * GATES, REGION_UNITS)
        self.context = nn.Linear(4 * REGION_UNITS, LINE_UNITS)
        self.lines = nn.Linear(LINE_UNITS + 6 * GATES, LINE_UNITS)
        self.answer = nn.Linear(LINE_UNITS, 1)

    def forward(self, lines: Tensor, regions: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        gates, sizes = torch.sigmoid(self.gates(lines)), batch.sizes[:, None]
        amounts = torch.cat([gates * sizes, sizes], 1)
        gated = functional.pad(amounts.double().cumsum(0), (0, 0, 1, 0))

        def between(starts: Tensor, ends: Tensor) -> tuple[Tensor, Tensor]:
            found = (_at(gated, ends) - _at(gated, starts)).float()
            return found[:, :GATES], found[:, GATES:]

        within, size = between(batch.starts, batch.ends)
        everywhere, tops = _at(within, batch.roots) + SLACK, batch.starts[batch.roots]
        shares = [within / size, within / everywhere, between(tops, batch.starts)[0] / everywhere]
        regions = regions + functional.relu(self.regions(torch.cat([regions, *shares], 1)))
        context = self.context(
            functional.dropout(_surroundings(regions, batch), DROPOUT, self.training)
        )

        at = torch.arange(len(lines))
        first, end = tops[batch.region_of], batch.ends[batch.roots][batch.region_of]
        near = [
            between(torch.maximum(at - WINDOW, first), at),
            between(at + 1, torch.minimum(at + 1 + WINDOW, end)),
        ]
        in_template = _at(
            torch.zeros_like(amounts).index_add(0, batch.templates, amounts), batch.templates
        )
        inputs = [
            lines,
            gates.roll(1, 0) * (at > first)[:, None],
            gates.roll(-1, 0) * (at + 1 < end)[:, None],
            *(part / (whole + SLACK) for part, whole in near),
            in_template[:, :GATES] / in_template[:, GATES:],
            between(first, at)[0] / _at(everywhere, batch.region_of),
        ]
        changes = self.lines(torch.cat(inputs, 1)) + _at(context, batch.region_of)
        return lines + functional.relu(changes), regions


def _surroundings(regions: Tensor, batch: Batch) -> Tensor:
    highest, above = regions * (batch.roots != torch.arange(len(regions)))[:, None], batch.parents
    while (above != batch.roots).any():
        highest, above = torch.maximum(highest, _at(highest, above)), above[above]
    return torch.cat([regions, _at(regions, batch.parents), highest, _at(regions, batch.roots)], 1)


class Model(nn.Module):
    def __init__(self, cues: Array) -> None:
        super().__init__()
        self.cues = cues
        self.embeddings = nn.Parameter(0.02 * torch.randn(len(cues), CUE_UNITS))
        self.lines = nn.Linear(LINE_FEATURES + CUE_UNITS, LINE_UNITS)
        self.regions = nn.Linear(REGION_FEATURES + CUE_UNITS, REGION_UNITS)
        self.rounds = nn.ModuleList(Round() for _ in range(ROUNDS))

    def forward(self, batch: Batch) -> list[Tensor]:
        """Return each round's logits. The last are the answer, and the others help it learn."""
        count = len(batch.lines)
        embeddings = torch.zeros(count + len(batch.regions), CUE_UNITS)
        embeddings = functional.softsign(
            embeddings.index_add(0, batch.owners, _at(self.embeddings, batch.cues))
        )
        lines = functional.relu(self.lines(torch.cat([batch.lines, embeddings[:count]], 1)))
        regions = functional.relu(self.regions(torch.cat([batch.regions, embeddings[count:]], 1)))
        # Dropout takes the same units from a whole page, or a line would get them from its
        # neighbours.
        kept = functional.dropout(
            torch.ones(int(batch.pages[-1]) + 1, LINE_UNITS), DROPOUT, self.training
        )
        lines, answers = lines * kept[batch.pages], []
        for each in self.rounds:
            lines, regions = each(lines, regions, batch)
            answers.append(each.answer(lines)[:, 0])
        return answers

    def save(self, path: Path) -> None:
        layers = {name: each for name, each in self.named_modules() if isinstance(each, nn.Linear)}
        layers["answer"] = self.rounds[-1].answer
        found = {
            name: torch.cat([layer.weight.T, layer.bias[None]])
            for name, layer in layers.items()
            if not name.endswith(".answer")
        } | {"meanings": self.embeddings}
        halves = {
            name: each.detach().contiguous().numpy().astype(np.float16)
            for name, each in found.items()
        }
        path.write_bytes(save(halves | {"cues": self.cues}))
