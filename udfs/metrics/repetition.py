"""Characters in repeated word n-grams: the numerators of Gopher's repetition rules."""

import numpy as np

from fineduck.udfs.runtime.kernels import GOLDEN, inlined, kernel, mix, run_hashes
from fineduck.udfs.runtime.spans import first_seen, table_size

TOP_SIZES = (2, 3, 4)
DUPLICATED_SIZES = (5, 6, 7, 8, 9, 10)
METRICS = [f"top_{n}_gram" for n in TOP_SIZES] + [
    f"duplicated_{n}_n_grams" for n in DUPLICATED_SIZES
]


@kernel
def repeated_characters(ids: np.ndarray, offsets: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return one row per text and one column per entry of `METRICS`."""
    result = np.zeros((len(offsets) - 1, 9), np.int64)
    for text in range(len(offsets) - 1):
        words = ids[offsets[text] : offsets[text + 1]]
        ends = np.zeros(len(words) + 1, np.int64)
        grams = np.empty(len(words), np.uint64)
        for at in range(len(words)):
            ends[at + 1] = ends[at] + lengths[words[at]]
            grams[at] = mix(GOLDEN, np.uint64(words[at]))
        table = np.empty(table_size(len(words)), np.int32)

        for n in range(2, min(10, len(words)) + 1):
            grams = grams[:-1]
            for at in range(len(grams)):
                grams[at] = mix(grams[at], np.uint64(words[at + n - 1]))
            table[:] = -1
            if n <= 4:
                result[text, n - 2] = _commonest(grams, n, ends, table)
            else:
                result[text, n - 2] = _duplicated(grams, n, ends, table)
                # A longer repeat would contain one of this length.
                if result[text, n - 2] == 0:
                    break
    return result


@kernel
def repeated_in_runs(
    ids: np.ndarray, offsets: np.ndarray, lengths: np.ndarray, n: int
) -> np.ndarray:
    """Return each text's characters in words that belong to a run of n which came before."""
    result = np.zeros(len(offsets) - 1, np.int64)
    for text in range(len(offsets) - 1):
        words = ids[offsets[text] : offsets[text + 1]]
        grams = run_hashes(words, n)
        table, counted = np.full(table_size(len(words)), -1, np.int32), 0
        for at in range(len(grams)):
            if first_seen(grams, at, table) != at:
                for word in words[max(at, counted) : at + n]:
                    result[text] += lengths[word]
                counted = at + n
    return result


@kernel
def _commonest(grams: np.ndarray, n: int, ends: np.ndarray, table: np.ndarray) -> int:
    counts = np.zeros(len(grams), np.int32)
    for at in range(len(grams)):
        counts[first_seen(grams, at, table)] += 1
    best = counts.argmax()
    return int(counts[best] * (ends[best + n] - ends[best] + n - 1))


@inlined
def _duplicated(grams: np.ndarray, n: int, ends: np.ndarray, table: np.ndarray) -> int:
    characters = at = 0
    while at < len(grams):
        if first_seen(grams, at, table) == at:
            at += 1
        else:
            characters += ends[at + n] - ends[at]
            at += n
    return characters
