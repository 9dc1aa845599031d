"""Finds equal spans of code points, with open-addressing hash tables in plain arrays."""

import numpy as np

from fineduck.udfs.runtime.kernels import GOLDEN, inlined, mix


@inlined
def span_hash(values: np.ndarray, start: int, end: int) -> np.uint64:
    """Hash a span, three code points of 21 bits at a time. No stored value depends on this."""
    state = mix(GOLDEN, np.uint64(end - start))
    at = start
    while at + 2 < end:
        three = np.int64(values[at]) | np.int64(values[at + 1]) << 21
        state = mix(state, np.uint64(three | np.int64(values[at + 2]) << 42))
        at += 3
    if at < end:
        state = mix(state, np.uint64(np.int64(values[at]) | np.int64(values[end - 1]) << 21))
    return mix(state, GOLDEN)


@inlined
def table_size(entries: int) -> int:
    size = 16
    while size < 3 * entries:
        size *= 2
    return size


@inlined
def first_seen(hashes: np.ndarray, at: int, table: np.ndarray) -> int:
    """Return the first index with the hash `hashes[at]`, adding it if it is new. -1 is a free slot."""
    mask = len(table) - 1
    slot = np.int64(hashes[at] >> np.uint64(1)) & mask
    while table[slot] >= 0:
        if hashes[table[slot]] == hashes[at]:
            return int(table[slot])
        slot = (slot + 1) & mask
    table[slot] = at
    return at
