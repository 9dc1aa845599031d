"""A character 6-gram model with interpolated Kneser-Ney smoothing (Chen and Goodman, 1998).

The held-out text is known before training, so only the counts that it will ask for are kept. Each
training document belongs to a group. A count is stored by the one group that it comes from, or as
shared, so a single pass also gives every model that lacks one group.
"""

import numpy as np
import pyarrow as pa

from fineduck.stages.ablate.models.ngrams import (
    ENTRY,
    FILTER_BITS,
    ORDER,
    PADDING,
    Ngrams,
    hash_all,
    home,
    insert,
    padded,
    prefetch,
    slot_of,
)
from fineduck.udfs.runtime.kernels import inlined, kernel

# The best of those tried on Danish, Korean and Georgian alike.
DISCOUNT = 0.9
# With the shared count, the groups' counts fill one cache line.
GROUPS = 15
# Bits are added up as integers, so that the sum does not depend on the order.
UNITS_PER_BIT = 1 << 20

# The group of an n-gram that several groups have.
_SHARED = GROUPS
# Characters are hashed and looked up so many at a time.
_WINDOW = 512
# The tables are far larger than the cache, so an entry is asked for so many characters early.
_AHEAD = 16


class TableFullError(Exception):
    """The training text has too many distinct n-grams for the memory. Half of the part may fit."""


def _rows(ngrams: Ngrams) -> int:
    return len(ngrams.context) + 2 * ngrams.contexts


def model_bytes(ngrams: Ngrams) -> int:
    """Return what a model needs beside its table, to count and to score."""
    return _rows(ngrams) * (4 * (GROUPS + 1) + 16)


class Model:
    """One part of a model predicts the characters that follow one with `code point % parts == part`.

    `parts` is a power of two, and the parts' bits add up to the whole model's.
    """

    def __init__(
        self, ngrams: Ngrams, most_table_bytes: int, part: int = 0, parts: int = 1
    ) -> None:
        self._ngrams, self._most_bytes, self._part = ngrams, most_table_bytes, (part, parts - 1)
        # A row for each held-out n-gram's count. Then, for each context, one for the count of all
        # other characters after it, and one for the number of distinct characters after it.
        # Row 0 takes the counts that nothing needs.
        self._counts = np.zeros((_rows(ngrams), GROUPS + 1), np.int32)
        # A hash table of the training text's n-grams.
        self._seen, self._entries = np.zeros(1 << 14, ENTRY), 0

    def train(
        self, texts: pa.Array, starts: np.ndarray, ends: np.ndarray, groups: np.ndarray
    ) -> None:
        """Count the characters of each text from its start to its end."""
        text = padded(texts)
        origins = text.offsets[:-1] + len(PADDING)
        spans = np.stack([origins + starts, origins + ends, groups], axis=1).astype(np.int64)
        while True:
            room = len(self._seen) * 5 // 8 - self._entries
            self._entries += _count(
                text.values, spans, self._ngrams, self._counts, self._seen, room, *self._part
            )
            if (spans[:, 0] == spans[:, 1]).all():
                return
            # The old table and the new one must fit side by side.
            size = min(2 * len(self._seen), self._most_bytes // ENTRY.itemsize - len(self._seen))
            if size < 1.2 * len(self._seen):
                raise TableFullError
            old, self._seen = self._seen, np.zeros(size, ENTRY)
            insert(old, self._seen)
            # Or the next round would hold it beside the new table.
            del old

    def units(self, blocks: int, without: int = -1) -> np.ndarray:
        """Return each block's cost in `UNITS_PER_BIT`, as if the group `without` had not been read."""
        found = np.zeros(blocks, np.int64)
        _score(self._ngrams, self._counts, without, *self._part, found)
        return found


@inlined
def _context_row(held_out: np.ndarray, context: np.uint64, first: int) -> int:
    entry = held_out[slot_of(held_out, context)]
    return int(first + entry.row if entry.key else 0)


@inlined
def _row(held_out: np.ndarray, ngram: np.uint64, context: np.uint64, first_other: int) -> int:
    """Return the row that counts this n-gram, or 0 if the held-out text lacks its context."""
    own = held_out[slot_of(held_out, ngram)].row
    return int(own or _context_row(held_out, context, first_other))


@kernel
def _count(
    points: np.ndarray,
    spans: np.ndarray,
    ngrams: Ngrams,
    counts: np.ndarray,
    seen: np.ndarray,
    room: int,
    part: int,
    part_mask: int,
) -> int:
    """Advance each span's start until `seen` may have no more room. Return how many entries are new."""
    hashes = np.empty((ORDER + 1, len(PADDING) + _WINDOW), np.uint64)
    work = np.empty((2, len(PADDING) + _WINDOW), np.int64)
    added = 0
    for span in spans:
        while span[0] < span[1] and added + ORDER * _WINDOW <= room:
            window = points[span[0] - len(PADDING) : min(span[0] + _WINDOW, span[1])]
            span[0] += len(window) - len(PADDING)
            hash_all(window, hashes)
            depths = work[0, : len(window)]
            _measure_depths(window, hashes, ngrams.may_be_context, part, part_mask, depths)
            added += _count_window(hashes, depths, span[2], ngrams, counts, seen, work[1])
    return added


@kernel
def _measure_depths(
    window: np.ndarray,
    hashes: np.ndarray,
    may_be_context: np.ndarray,
    part: int,
    part_mask: int,
    depths: np.ndarray,
) -> None:
    """Find how long a context of each character the held-out text may have, or 0 in another part."""
    for at in range(len(PADDING), len(window)):
        depth, is_known = 0, np.uint8(window[at - 1] & part_mask == part)
        for n in range(1, ORDER):
            bit = hashes[n, at - 1] >> np.uint64(64 - FILTER_BITS)
            is_known &= may_be_context[bit >> np.uint64(3)] >> (bit & np.uint64(7))
            depth += is_known
        depths[at] = depth


@kernel
def _count_window(
    hashes: np.ndarray,
    depths: np.ndarray,
    group: int,
    ngrams: Ngrams,
    counts: np.ndarray,
    seen: np.ndarray,
    rows: np.ndarray,
) -> int:
    """Count each occurrence of a 6-gram, and each distinct n-gram once for its context and its suffix.

    So an n-gram matters only if the held-out text has its middle. If it is known to this group
    already, then so are its suffixes.
    """
    held_out, total = ngrams.table, len(ngrams.context)
    added = 0
    for at in range(len(PADDING), len(depths)):
        ahead = min(at + _AHEAD, len(depths) - 1)
        prefetch(seen, home(seen, hashes[min(depths[ahead] + 2, ORDER), ahead]))
        longest = min(depths[at] + 2, ORDER)
        for n in range(longest, 0, -1):
            entry = seen[slot_of(seen, hashes[n, at])]
            is_new = entry.key == 0
            if is_new:
                added += 1
                entry.key, entry.group = hashes[n, at], group
                if n == ORDER and depths[at] == ORDER - 1:
                    entry.row = _row(held_out, entry.key, hashes[n - 1, at - 1], total)
            if n == longest:
                rows[at] = entry.row
                prefetch(counts, entry.row)
            if not is_new and (entry.group == _SHARED) | (entry.group == group):
                break
            followers = continued = 0
            if depths[at] >= n - 1:
                followers = _context_row(held_out, hashes[n - 1, at - 1], total + ngrams.contexts)
            if n > 1:
                continued = _row(held_out, hashes[n - 1, at], hashes[n - 2, at - 1], total)
            if not is_new:
                counts[followers, entry.group] -= 1
                counts[continued, entry.group] -= 1
                entry.group = _SHARED
            counts[followers, entry.group] += 1
            counts[continued, entry.group] += 1
    for at in range(len(PADDING), len(depths)):
        counts[rows[at], group] += 1
    return added


@kernel
def _score(
    ngrams: Ngrams, counts: np.ndarray, without: int, part: int, part_mask: int, units: np.ndarray
) -> None:
    total, contexts = len(ngrams.context), ngrams.contexts
    sums = np.zeros(len(counts), np.int64)
    for row in range(len(counts)):
        for group in range(GROUPS + 1):
            sums[row] += counts[row, group] * (group != without)
    after, followers = sums[total : total + contexts], sums[total + contexts :]
    for ngram in range(1, total):
        after[ngrams.context[ngram]] += sums[ngram]
    chances = np.empty(total)
    for ngram in range(1, total):
        context = ngrams.context[ngram]
        chance = chances[ngrams.suffix[ngram]] if context else ngrams.uniform[ngram]
        if after[context]:
            own = max(sums[ngram] - DISCOUNT, 0.0)
            chance = (own + DISCOUNT * followers[context] * chance) / after[context]
        chances[ngram] = chance
    for at in range(len(ngrams.longest)):
        if ngrams.previous[at] & part_mask == part:
            units[ngrams.block[at]] += round(-np.log2(chances[ngrams.longest[at]]) * UNITS_PER_BIT)
