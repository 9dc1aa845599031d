"""How well a text fits one language, without regard to any other.

A page with names, lists or foreign words has many features that its language lacks, yet it has
the language's commonest ones. A page in an unknown relative lacks some of those, and repeats
features that the language seldom has.
"""

import numpy as np

from fineduck.udfs.language.builtin.features import GROUPS, KINDS, WORD, Grouped
from fineduck.udfs.language.builtin.profiles import (
    COUNT_OF_LEVEL,
    COVERAGE,
    FROM_LIST,
    LEVELS,
    RARITY,
    SIZE,
    SPECTRUM,
    TOTAL,
)
from fineduck.udfs.runtime.kernels import kernel

_PER_GROUP, _PER_KIND = 4, 5
FIT_WIDTH = _PER_GROUP * GROUPS + _PER_KIND * KINDS + 2 + SPECTRUM - FROM_LIST
_LOGS = np.log(np.maximum(np.arange(4096), 1)).astype(np.float32)


@kernel
def fit(text: Grouped, levels: np.ndarray, traits: np.ndarray, row: np.ndarray) -> None:
    """`levels` are those of the text's features in the language's profile."""
    # For each kind and level: the text's distinct features, and their occurrences.
    distinct, used = np.zeros((KINDS, LEVELS), np.float32), np.zeros((KINDS, LEVELS), np.float32)
    for group in range(GROUPS):
        kind = group if group < KINDS else WORD
        own = np.zeros(LEVELS, np.int64)
        for at in range(text.starts[group], text.starts[group + 1]):
            own[levels[at]] += (1 << 32) + text.counts[at]
        total, seen, often, logs = 0.5, 0.0, 0.0, 0.0
        for level in range(LEVELS):
            features, times = own[level] >> 32, own[level] & 0xFFFFFFFF
            distinct[kind, level] += features
            used[kind, level] += features if kind == WORD else times
            total, seen, often = (
                total + times,
                seen + times * (level > 0),
                often + times * (level > 4),
            )
            logs += times * max(level - 1, 0) * np.log(2) / 2
        rarity = np.log(traits[TOTAL + kind]) - logs / (seen + 0.5) - traits[RARITY + kind]
        unseen = np.log(1.003 - seen / total) - np.log(1.003 - traits[COVERAGE + kind])
        at = _PER_GROUP * group
        row[at], row[at + 1], row[at + 2], row[at + 3] = seen / total, often / total, unseen, rarity

    end = _PER_GROUP * GROUPS
    for kind in range(KINDS):
        spectrum = traits[SPECTRUM + kind * LEVELS : SPECTRUM + (kind + 1) * LEVELS]
        scale = used[kind, 1:].sum() / (traits[TOTAL + kind] * (traits[COVERAGE + kind] + 0.02))
        _missing(distinct[kind], spectrum, scale, row[end:])
        scale = used[kind].sum() / traits[TOTAL + kind]
        row[end + 3], row[end + 4] = _surplus(text, levels, kind, scale)
        end += _PER_KIND
    row[end], row[end + 1] = np.log(traits[SIZE]), traits[COVERAGE + WORD]
    for trait in range(FROM_LIST, SPECTRUM):
        row[end + 2 + trait - FROM_LIST] = traits[trait]


@kernel
def _missing(distinct: np.ndarray, spectrum: np.ndarray, scale: float, row: np.ndarray) -> None:
    """Count the absent features among those expected at least 4, 1.4 and 0.5 times in the text."""
    absent, expected = np.full(3, 0.7), np.full(3, 0.7)
    for level in range(1, LEVELS):
        due = scale * COUNT_OF_LEVEL[level]
        if due > 0.5 and spectrum[level]:
            band = (due < 4) + (due < 1.4)
            # Features come in bursts, so more are absent than independent draws would leave out.
            chance = (1 + due / 4) ** -4
            absent[band] += max(spectrum[level] - distinct[level], 0)
            expected[band] += spectrum[level] * chance
    for band in range(3):
        row[band] = np.log(absent[band] / expected[band])


@kernel
def _surplus(text: Grouped, levels: np.ndarray, kind: int, scale: float) -> tuple[float, float]:
    """Return how far repeated features exceed their expected counts: in total, and at the most."""
    dues = np.empty(LEVELS, np.float32)
    for level in range(LEVELS):
        dues[level] = (
            _LOGS[min(int(16 * (scale * COUNT_OF_LEVEL[level] + 0.5)), len(_LOGS) - 1)] - _LOGS[16]
        )
    group = GROUPS - 1 if kind == WORD else kind
    surplus = most = size = np.float32(0)
    for at in range(text.starts[group], text.starts[group + 1]):
        count = text.counts[at]
        excess = np.float32(count - 1) * max(
            _LOGS[count] - dues[levels[at]] - np.float32(0.7), np.float32(0)
        )
        surplus, most, size = surplus + excess, max(most, excess), size + np.float32(count)
    return np.log(surplus / (size + 5) + 0.003), np.log1p(most)
