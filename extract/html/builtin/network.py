"""Gives each line its chance of being main text.

Lines and regions each have a state, which starts from their features and cues. In a round, each
line raises some gates by its state. A region learns how much of the page's raised text it holds, and
a line learns from its regions, its neighbours and its kin. `training/extractor/model.py`
is the same network, for training.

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
# Characters that are added to a divisor, so that a few letters make no large share.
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
        meanings = _meanings(page.outline, count, self._cues, layers["meanings"])
        lines = _start(page.lines, meanings[:count], layers["lines"])
        regions = _start(page.regions, meanings[count:], layers["regions"])
        for each in self._rounds:
            _play(each, lines, regions, page.sizes, page.outline)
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
def _meanings(page: Outline, lines: int, slots: Array, meanings: Array) -> Array:
    """Add up what the known cues of each line and region mean."""
    found = np.zeros((lines + len(page.starts), meanings.shape[1]), np.float32)
    # An owner's cues come together, and each counts once.
    last_owner, mask = np.full(len(meanings), -1, np.int64), len(slots) - 1
    for at in range(len(page.cues)):
        slot, owner = page.cues[at] & mask, page.owners[at]
        while slots[slot, 1] >= 0 and slots[slot, 0] != page.cues[at]:
            slot = (slot + 1) & mask
        row = slots[slot, 1]
        if row >= 0 and last_owner[row] != owner:
            last_owner[row] = owner
            for unit in range(meanings.shape[1]):
                found[owner, unit] += meanings[row, unit]
    for owner in range(len(found)):
        for unit in range(meanings.shape[1]):
            found[owner, unit] /= 1 + abs(found[owner, unit])
    return found


@kernel
def _dense(inputs: Array, layer: Array) -> Array:
    """The number of inputs is a multiple of four. Two rows at once share each load of a weight."""
    rows, width, units = len(inputs), inputs.shape[1], layer.shape[1]
    found = np.empty((rows + 1, units), np.float32)
    for row in range(0, rows, 2):
        one, other, first, second = (
            inputs[row],
            inputs[min(row + 1, rows - 1)],
            found[row],
            found[row + 1],
        )
        for unit in range(units):
            first[unit] = second[unit] = layer[width, unit]
        for step in range(width // 4):
            at = 4 * step
            a, b, c, d = one[at], one[at + 1], one[at + 2], one[at + 3]
            e, f, g, h = other[at], other[at + 1], other[at + 2], other[at + 3]
            for unit in range(units):
                w, x, y, z = (
                    layer[at, unit],
                    layer[at + 1, unit],
                    layer[at + 2, unit],
                    layer[at + 3, unit],
                )
                first[unit] += (a * w + b * x) + (c * y + d * z)
                second[unit] += (e * w + f * x) + (g * y + h * z)
    return found[:rows]


@kernel
def _start(features: Array, meanings: Array, layer: Array) -> Array:
    inputs = np.empty((len(features), len(layer) - 1), np.float32)
    for at in range(len(features)):
        for unit in range(features.shape[1]):
            inputs[at, unit] = features[at, unit]
        for unit in range(meanings.shape[1]):
            inputs[at, features.shape[1] + unit] = meanings[at, unit]
    states = np.zeros((len(inputs), layer.shape[1]), np.float32)
    _add_positive(states, _dense(inputs, layer))
    return states


@kernel
def _add_positive(states: Array, changes: Array) -> None:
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
def _play(layers: Round, lines: Array, regions: Array, sizes: Array, page: Outline) -> None:
    gates = _gates(lines, layers.gates)
    count = gates.shape[1]
    # The text that each gate has raised up to a line, and among its kin; all text comes last.
    raised, of_kin = np.zeros((len(lines) + 1, count + 1)), np.zeros((len(lines), count + 1))
    for at in range(len(lines)):
        for gate in range(count + 1):
            amount = sizes[at] * gates[at, gate] if gate < count else sizes[at]
            raised[at + 1, gate] = raised[at, gate] + amount
            of_kin[page.kin[at], gate] += amount
    _update_regions(regions, raised, page, layers.regions)
    context = _dense(_surroundings(regions, page.parents), layers.context)
    changes = _dense(_line_inputs(lines, gates, raised, of_kin, page.kin), layers.lines)
    for at in range(len(lines)):
        for unit in range(lines.shape[1]):
            lines[at, unit] += max(changes[at, unit] + context[page.homes[at], unit], np.float32(0))


@kernel
def _update_regions(regions: Array, raised: Array, page: Outline, layer: Array) -> None:
    units, count = regions.shape[1], raised.shape[1] - 1
    inputs = np.empty((len(regions), units + 3 * count), np.float32)
    for at in range(len(regions)):
        start, end = page.starts[at], page.ends[at]
        for unit in range(units):
            inputs[at, unit] = regions[at, unit]
        for gate in range(count):
            within, everywhere = raised[end, gate] - raised[start, gate], raised[-1, gate] + SLACK
            inputs[at, units + gate] = within / (raised[end, count] - raised[start, count])
            inputs[at, units + count + gate] = within / everywhere
            inputs[at, units + 2 * count + gate] = raised[start, gate] / everywhere
    _add_positive(regions, _dense(inputs, layer))


@kernel
def _surroundings(regions: Array, parents: Array) -> Array:
    """Each region's state, its parent's, the highest on its way up to the page, and the page's."""
    units = regions.shape[1]
    found = np.zeros((len(regions), 4 * units), np.float32)
    for at in range(len(regions)):
        for unit in range(units):
            found[at, unit], found[at, units + unit] = regions[at, unit], regions[parents[at], unit]
            if at:
                found[at, 2 * units + unit] = max(
                    regions[at, unit], found[parents[at], 2 * units + unit]
                )
            found[at, 3 * units + unit] = regions[0, unit]
    return found


@kernel
def _line_inputs(lines: Array, gates: Array, raised: Array, of_kin: Array, kin: Array) -> Array:
    units, count = lines.shape[1], gates.shape[1]
    found = np.empty((len(lines), units + 6 * count), np.float32)
    for at in range(len(lines)):
        first, last = max(at - WINDOW, 0), min(at + 1 + WINDOW, len(lines))
        before = raised[at, count] - raised[first, count] + SLACK
        after = raised[last, count] - raised[at + 1, count] + SLACK
        for unit in range(units):
            found[at, unit] = lines[at, unit]
        for gate in range(count):
            place = units + gate
            found[at, place] = gates[at - 1, gate] if at else 0
            found[at, place + count] = gates[at + 1, gate] if at + 1 < len(lines) else 0
            found[at, place + 2 * count] = (raised[at, gate] - raised[first, gate]) / before
            found[at, place + 3 * count] = (raised[last, gate] - raised[at + 1, gate]) / after
            found[at, place + 4 * count] = of_kin[kin[at], gate] / of_kin[kin[at], count]
            found[at, place + 5 * count] = raised[at, gate] / (raised[-1, gate] + SLACK)
    return found
