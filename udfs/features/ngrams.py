"""Hashed character n-grams, the features of fastText's kind of model. They need no tokenizer."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from fineduck.udfs.runtime.kernels import GOLDEN, kernel, mix

# Stored models depend on all of these.
BUCKETS = 1 << 20
LONGEST_GRAM = 5
MOST_CHARACTERS = 4000


def counts(texts: Sequence[str]) -> sparse.csr_array:
    """Return 1 + log(count) for each text and hash bucket, over the 1- to 5-grams of its start."""
    codes, offsets = _code_points(texts)
    values, buckets, starts = _count(codes, offsets)
    return sparse.csr_array((values, buckets, starts), shape=(len(texts), BUCKETS))


def rarity(counted: sparse.csr_array) -> np.ndarray:
    """Return each bucket's inverse document frequency, or 0 if fewer than two texts have it."""
    documents = np.bincount(counted.indices, minlength=BUCKETS)
    inverse = np.log((1 + counted.shape[0]) / (1 + documents)) + 1
    return np.where(documents > 1, inverse, 0).astype(np.float32)


def weighted(counted: sparse.csr_array, rarities: np.ndarray) -> sparse.csr_array:
    """Return TF-IDF rows of length 1."""
    values = _weigh(counted.data, counted.indices, counted.indptr, rarities)
    return sparse.csr_array((values, counted.indices, counted.indptr), shape=counted.shape)


def _code_points(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    openings = [text[:MOST_CHARACTERS] for text in texts]
    codes = np.frombuffer("".join(openings).encode("utf-32-le", "replace"), np.uint32)
    return codes, np.cumsum([0, *map(len, openings)])


@kernel
def _count(codes: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    tally = np.zeros(BUCKETS, np.uint16)
    buckets = np.empty(LONGEST_GRAM * len(codes) + 1, np.int32)
    values = np.empty(len(buckets), np.float32)
    starts = np.zeros(len(offsets), np.int32)
    damped = (1 + np.log(np.arange(1, LONGEST_GRAM * MOST_CHARACTERS + 1))).astype(np.float32)
    filled = 0
    for row in range(len(offsets) - 1):
        for first in range(offsets[row], offsets[row + 1]):
            state = GOLDEN
            for at in range(first, min(first + LONGEST_GRAM, offsets[row + 1])):
                state = mix(state, np.uint64(codes[at]))
                bucket = state % np.uint64(BUCKETS)
                buckets[filled] = bucket
                filled += tally[bucket] == 0
                tally[bucket] += 1
        for at in range(starts[row], filled):
            values[at] = damped[tally[buckets[at]] - 1]
            tally[buckets[at]] = 0
        starts[row + 1] = filled
    return values[:filled], buckets[:filled], starts


@kernel
def _weigh(
    values: np.ndarray, buckets: np.ndarray, starts: np.ndarray, rarities: np.ndarray
) -> np.ndarray:
    result = np.empty_like(values)
    for row in range(len(starts) - 1):
        squares = 1e-12
        for at in range(starts[row], starts[row + 1]):
            result[at] = values[at] * rarities[buckets[at]]
            squares += result[at] ** 2
        result[starts[row] : starts[row + 1]] /= np.sqrt(squares)
    return result
