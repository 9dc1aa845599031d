"""The neural network that gives each line its chance of being main text.

Each line and region has a state, which starts from its features and the embeddings of its cues. In
each round, a line's state gives a few gates from 0 to 1, which weight its text. A region's state is
updated from its share of the gated text, and a line's from its regions, its neighbours and the
lines of its template. `training/extractor/model.py` is the same network in PyTorch.

Sums are plain loops in a fixed order, not a BLAS call, so that every machine picks the same lines.
"""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from fineduck.extract.html.builtin import WEIGHTS
from fineduck.extract.html.builtin.compiled import Array, kernel
from fineduck.extract.html.builtin.features import Description
from fineduck.extract.html.builtin.regions import Outline

# The lines on each side that count as near.
WINDOW = 5
# Added to the divisor of a share, so that a few characters do not make a large one.
SLACK = 20


class Round(NamedTuple):
    """A layer has a row of weights for each input, and then one of biases."""

    gates: Array
    regions: Array
    context: Array
    lines: Array


class Network:
    def __init__(self, path: Path) -> None:
        stored = load_file(path)
        self._cues = _slots(stored.pop("cues"))
        self._layers = {name: each.astype(np.float32) for name, each in stored.items()}
        self._rounds = [
            Round(*(self._layers[f"rounds.{at}.{name}"] for name in Round._fields))
            for at in range(sum(name.endswith(".gates") for name in stored))
        ]

    def chances(self, page: Description) -> Array:
        layers, count = self._layers, len(page.lines)
        order = np.argsort(page.outline.owners, kind="stable")
        embeddings = _embedded(page.outline, order, count, self._cues, layers["meanings"])
        lines = _start(page.lines, embeddings[:count], layers["lines"])
        regions = _start(page.regions, embeddings[count:], layers["regions"])
        for each in self._rounds:
            _run_round(each, lines, regions, page.sizes, page.outline)
        return _gates(lines, layers["answer"])[:, 0]


@cache
def load() -> Network:
    return Network(WEIGHTS)


def _slots(cues: Array) -> Array:
    """Return a hash table of each known cue and its row, in which a free slot has row -1."""
    table = np.full((2 << len(cues).bit_length(), 2), -1, np.int64)
    for row, cue in enumerate(cues.tolist()):
        slot = cue % len(table)
        while table[slot, 1] >= 0:
            slot = (slot + 1) % len(table)
        table[slot] = cue, row
    return table


@kernel
def _embedded(page: Outline, order: Array, lines: int, slots: Array, embeddings: Array) -> Array:
    """Return the sum of the embeddings of each line's and region's known cues, after softsign."""
    found = np.zeros((lines + len(page.starts), embeddings.shape[1]), np.float32)
    # In this order an owner's cues come together, so that each counts once.
    last_owner, mask = np.full(len(embeddings), -1, np.int64), len(slots) - 1
    for at in order:
        slot, owner = page.cues[at] & mask, page.owners[at]
        while slots[slot, 1] >= 0 and slots[slot, 0] != page.cues[at]:
            slot = (slot + 1) & mask
        row = slots[slot, 1]
        if row >= 0 and last_owner[row] != owner:
            last_owner[row] = owner
            for unit in range(embeddings.shape[1]):
                found[owner, unit] += embeddings[row, unit]
    for owner in range(len(found)):
        for unit in range(embeddings.shape[1]):
            found[owner, unit] /= 1 + abs(found[owner, unit])
    return found


@kernel
def _dense(inputs: Array, layer: Array) -> Array:
    """A linear layer over a multiple of four inputs. Two rows at once share each weight's load."""
    rows, width, units = len(inputs), inputs.shape[1], layer.shape[1]
    found = np.empty((rows + 1, units), np.float32)
    for row in range(0, rows, 2):
        one, other = inputs[row], inputs[min(row + 1, rows - 1)]
        first, second = found[row], found[row + 1]
        for unit in range(units):
            first[unit] = second[unit] = layer[width, unit]
        for step in range(width // 4):
            at = 4 * step
            a, b, c, d = one[at], one[at + 1], one[at + 2], one[at + 3]
            e, f, g, h = other[at], other[at + 1], other[at + 2], other[at + 3]
            for unit in range(units):
                w, x = layer[at, unit], layer[at + 1, unit]
                y, z = layer[at + 2, unit], layer[at + 3, unit]
                first[unit] += (a * w + b * x) + (c * y + d * z)
                second[unit] += (e * w + f * x) + (g * y + h * z)
    return found[:rows]


@kernel
def _start(features: Array, embeddings: Array, layer: Array) -> Array:
    inputs = np.empty((len(features), len(layer) - 1), np.float32)
    for at in range(len(features)):
        for unit in range(features.shape[1]):
            inputs[at, unit] = features[at, unit]
        for unit in range(embeddings.shape[1]):
            inputs[at, features.shape[1] + unit] = embeddings[at, unit]
    states = np.zeros((len(inputs), layer.shape[1]), np.float32)
    _add_relu(states, _dense(inputs, layer))
    return states


@kernel
def _add_relu(states: Array, changes: Array) -> None:
    for at in range(len(states)):
        for unit in range(states.shape[1]):
            states[at, unit] += max(changes[at, unit], np.float32(0))


@kernel
def _gates(lines: Array, layer: Array) -> Array:
    found = _dense(lines, layer)
    for at in range(len(found)):
        for gate in range(found.shape[1]):
            found[at, gate] = 1 / (1 + math.exp(-np.float64(found[at, gate])))
    return found


@kernel
def _run_round(layers: Round, lines: Array, regions: Array, sizes: Array, page: Outline) -> None:
    gates = _gates(lines, layers.gates)
    count = gates.shape[1]
    # Each gate's text, summed up to each line and within each template. The last column is all
    # text.
    gated, in_template = np.zeros((len(lines) + 1, count + 1)), np.zeros((len(lines), count + 1))
    for at in range(len(lines)):
        for gate in range(count + 1):
            amount = sizes[at] * gates[at, gate] if gate < count else sizes[at]
            gated[at + 1, gate] = gated[at, gate] + amount
            in_template[page.templates[at], gate] += amount
    _update_regions(regions, gated, page, layers.regions)
    context = _dense(_surroundings(regions, page.parents), layers.context)
    changes = _dense(_line_inputs(lines, gates, gated, in_template, page.templates), layers.lines)
    for at in range(len(lines)):
        for unit in range(lines.shape[1]):
            lines[at, unit] += max(
                changes[at, unit] + context[page.region_of[at], unit], np.float32(0)
            )


@kernel
def _update_regions(regions: Array, gated: Array, page: Outline, layer: Array) -> None:
    units, count = regions.shape[1], gated.shape[1] - 1
    inputs = np.empty((len(regions), units + 3 * count), np.float32)
    for at in range(len(regions)):
        start, end = page.starts[at], page.ends[at]
        for unit in range(units):
            inputs[at, unit] = regions[at, unit]
        for gate in range(count):
            within, everywhere = gated[end, gate] - gated[start, gate], gated[-1, gate] + SLACK
            inputs[at, units + gate] = within / (gated[end, count] - gated[start, count])
            inputs[at, units + count + gate] = within / everywhere
            inputs[at, units + 2 * count + gate] = gated[start, gate] / everywhere
    _add_relu(regions, _dense(inputs, layer))


@kernel
def _surroundings(regions: Array, parents: Array) -> Array:
    """Each region's state, its parent's, the highest on its way up to the page, and the page's."""
    units = regions.shape[1]
    found = np.zeros((len(regions), 4 * units), np.float32)
    for at in range(len(regions)):
        for unit in range(units):
            found[at, unit], found[at, units + unit] = regions[at, unit], regions[parents[at], unit]
            if at:
                highest = found[parents[at], 2 * units + unit]
                found[at, 2 * units + unit] = max(regions[at, unit], highest)
            found[at, 3 * units + unit] = regions[0, unit]
    return found


@kernel
def _line_inputs(
    lines: Array, gates: Array, gated: Array, in_template: Array, templates: Array
) -> Array:
    units, count = lines.shape[1], gates.shape[1]
    found = np.empty((len(lines), units + 6 * count), np.float32)
    for at in range(len(lines)):
        first, last = max(at - WINDOW, 0), min(at + 1 + WINDOW, len(lines))
        before = gated[at, count] - gated[first, count] + SLACK
        after = gated[last, count] - gated[at + 1, count] + SLACK
        for unit in range(units):
            found[at, unit] = lines[at, unit]
        for gate in range(count):
            place = units + gate
            found[at, place] = gates[at - 1, gate] if at else 0
            found[at, place + count] = gates[at + 1, gate] if at + 1 < len(lines) else 0
            found[at, place + 2 * count] = (gated[at, gate] - gated[first, gate]) / before
            found[at, place + 3 * count] = (gated[last, gate] - gated[at + 1, gate]) / after
            found[at, place + 4 * count] = (
                in_template[templates[at], gate] / in_template[templates[at], count]
            )
            found[at, place + 5 * count] = gated[at, gate] / (gated[-1, gate] + SLACK)
    return found
