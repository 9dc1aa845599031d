"""The judge's input: a row of numbers for each candidate language, with the same columns for all.

A candidate's row holds its own fit, that of its closest rival, and the duel between the two.
"""

from typing import NamedTuple

import numpy as np

from fineduck.udfs.language.builtin.alphabet import Alphabet
from fineduck.udfs.language.builtin.duels import MEASURES, duel, table_of, tables
from fineduck.udfs.language.builtin.features import (
    GROUPS,
    MOST_FEATURES,
    Grouped,
    Reading,
    grouped,
    read,
)
from fineduck.udfs.language.builtin.fit import FIT_WIDTH, fit
from fineduck.udfs.language.builtin.profiles import COUNT_OF_LEVEL, SIZE, Shelf, levels_of, look_up
from fineduck.udfs.language.builtin.search import CANDIDATES, search
from fineduck.udfs.runtime.kernels import kernel

WIDTH = 2 * FIT_WIDTH + MEASURES * GROUPS + GROUPS + 4


class Languages(NamedTuple):
    """The model's data on all languages. The second shelf holds those learned from a user's text."""

    alphabet: Alphabet
    shelves: tuple[Shelf, Shelf]
    scripts: np.ndarray
    traits: np.ndarray
    duels: np.ndarray = tables()
    sums: np.ndarray = levels_of(COUNT_OF_LEVEL[:, None] + COUNT_OF_LEVEL[None, :])


class Evidence(NamedTuple):
    """For each text: its main script, that script's share, its candidates (or -1), and their rows."""

    scripts: np.ndarray
    shares: np.ndarray
    candidates: np.ndarray
    rows: np.ndarray


def gather(
    data: np.ndarray,
    offsets: np.ndarray,
    known: Languages,
    hidden: np.ndarray | None = None,
    sought: np.ndarray | None = None,
) -> Evidence:
    """`hidden` names a language for each text, which the model is to leave out.

    `sought` is a mask of languages. A text with none of them among its candidates gets no candidates.
    """
    texts = len(offsets) - 1
    found = Evidence(
        np.zeros(texts, np.int64),
        np.zeros(texts),
        np.full((texts, CANDIDATES), -1, np.int64),
        np.zeros((texts, CANDIDATES, WIDTH), np.float32),
    )
    hidden = np.full(texts, -1) if hidden is None else hidden
    sought = np.ones(len(known.scripts), np.bool_) if sought is None else sought
    _gather(data, offsets, known, hidden, sought, Reading.new(), found)
    return found


@kernel
def _gather(
    data: np.ndarray, offsets: np.ndarray, known: Languages, hidden: np.ndarray, sought: np.ndarray,
    reading: Reading, found: Evidence,
) -> None:  # fmt: skip
    levels = np.empty((CANDIDATES, MOST_FEATURES), np.uint8)
    for text in range(len(offsets) - 1):
        size, script, share = read(data[offsets[text] : offsets[text + 1]], known.alphabet, reading)
        found.scripts[text], found.shares[text] = script, share
        candidates = found.candidates[text]
        count = search(
            reading.features[:size], known.shelves, known.scripts, script, hidden[text], candidates
        )
        is_sought = False
        for at in range(count):
            is_sought |= sought[candidates[at]]
        if not is_sought:
            candidates[:] = -1
        else:
            own = grouped(reading, size)
            for at in range(count):
                levels_in(own.features, candidates[at], known, levels[at])
            _compare(candidates[:count], own, levels, known, found.rows[text])


@kernel
def levels_in(features: np.ndarray, language: int, known: Languages, levels: np.ndarray) -> None:
    built_in, taught = known.shelves
    look_up(features, built_in, language, levels)
    if taught.bucket_starts[language] < taught.bucket_starts[language + 1]:
        more, sums = np.empty(len(features), np.uint8), known.sums
        look_up(features, taught, language, more)
        for at in range(len(features)):
            levels[at] = sums[levels[at], more[at]]


@kernel
def _compare(
    candidates: np.ndarray, text: Grouped, levels: np.ndarray, known: Languages, rows: np.ndarray
) -> None:
    count, traits = len(candidates), known.traits
    sizes = np.empty(GROUPS, np.float32)
    for group in range(GROUPS):
        sizes[group] = text.weights[text.starts[group] : text.starts[group + 1]].sum()
    for at in range(count):
        fit(text, levels[at], traits[candidates[at]], rows[at])

    # Each candidate duels the leader so far. If the lead changed, all then duel the final leader.
    duels = np.zeros((count, GROUPS, MEASURES), np.float32)
    margins, met, leader = np.zeros(count, np.float32), np.full(count, -1), 0
    for turn in range(2 * count):
        at = turn % count
        if at != leader and met[at] != leader:
            ratio = traits[candidates[at], SIZE] / traits[candidates[leader], SIZE]
            table = known.duels[table_of(ratio)]
            margins[at], met[at] = duel(text, levels[at], levels[leader], table, duels[at]), leader
            if margins[at] > 0 and turn < count:
                leader = at
    margins[leader] = -np.inf
    second = int(margins.argmax())
    margins[leader] = -margins[second] if count > 1 else 0
    for group in range(GROUPS):
        ours, theirs = duels[leader, group], duels[second, group]
        ours[0], ours[1], ours[2], ours[3] = -theirs[0], theirs[1], theirs[3], theirs[2]

    for at in range(count):
        row, end = rows[at], 2 * FIT_WIDTH
        for column in range(FIT_WIDTH if count > 1 else 0):
            row[FIT_WIDTH + column] = rows[second if at == leader else leader, column]
        for group in range(GROUPS):
            row[end] = np.log1p(sizes[group])
            for measure in range(MEASURES):
                row[end + 1 + measure] = _damped(
                    duels[at, group, measure] / np.sqrt(sizes[group] + 2)
                )
            row[end + 2] = np.log(duels[at, group, 1] / (sizes[group] + 0.5) + 0.01)
            end += 1 + MEASURES
        row[end], row[end + 1] = _damped(margins[at] / np.sqrt(len(text.features))), at == leader
        row[end + 2], row[end + 3] = count == 1, count / CANDIDATES


@kernel
def _damped(value: float) -> float:
    return float(value / np.sqrt(1 + abs(value)))
