"""The character n-grams of a held-out text, and the hash tables that hold n-grams."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numba
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from llvmlite import ir
from numba.extending import intrinsic

from fineduck.udfs.runtime import points as code_points
from fineduck.udfs.runtime.kernels import GOLDEN, inlined, kernel, mix

ORDER = 6
# The context of a document's first character.
PADDING = "\n" * (ORDER - 1)
# `key` is an n-gram's hash, or 0 in an empty slot. `row` is where it is counted.
ENTRY = np.dtype([("key", np.uint64), ("row", np.int32), ("group", np.int32)])
FILTER_BITS = 23


class Ngrams(NamedTuple):
    """The held-out text's distinct n-grams. They are numbered by length, and 0 is the empty one."""

    # A hash table, whose rows are the n-grams' numbers.
    table: np.ndarray
    # Bits that say whether a hash may be that of a context: an n-gram shorter than `ORDER`.
    may_be_context: np.ndarray
    contexts: int
    # For each n-gram, the numbers of those without its last and its first character.
    context: np.ndarray
    suffix: np.ndarray
    # Before smoothing, every byte of a single character costs 8 bits.
    uniform: np.ndarray
    # For each character of the text: its longest n-gram, the character before it, and its block.
    longest: np.ndarray
    previous: np.ndarray
    block: np.ndarray

    @property
    def nbytes(self) -> int:
        return sum(np.asarray(each).nbytes for each in self)


def ngrams_of(texts: Sequence[str], blocks: np.ndarray) -> Ngrams:
    """`blocks` has a number for each character, by which a model's bits are summed."""
    # The empty text makes the padding itself an n-gram.
    text = padded(pa.array(["", *texts], pa.large_string()))
    hashes = np.empty((ORDER + 1, len(text.values)), np.uint64)
    hash_all(text.values, hashes)
    numbers = np.zeros(hashes.shape, np.int32)
    distinct, context, suffix, ends = [hashes[0, :1]], [[0]], [[0]], []
    for n in range(1, ORDER + 1):
        found, first, inverse = np.unique(
            hashes[n, len(PADDING) :], return_index=True, return_inverse=True
        )
        numbers[n, len(PADDING) :] = inverse + sum(map(len, distinct))
        numbers[n, : len(PADDING)] = numbers[n, len(PADDING)]
        ends.append(first + len(PADDING))
        distinct.append(found)
        context.append(numbers[n - 1, ends[-1] - 1])
        suffix.append(numbers[n - 1, ends[-1]])

    every, contexts = np.concatenate(distinct), np.concatenate(distinct[:-1])
    entries, table = np.zeros(len(every), ENTRY), np.zeros(2 << len(every).bit_length(), ENTRY)
    entries["key"], entries["row"] = every, np.arange(len(every))
    insert(entries, table)
    bits = np.zeros(1 << FILTER_BITS, np.bool_)
    bits[contexts >> np.uint64(64 - FILTER_BITS)] = True
    sizes = 1 + np.searchsorted([0x80, 0x800, 0x10000], text.values[ends[0]], "right")
    lengths = np.diff(text.offsets)[1:] - len(PADDING)
    owners = np.repeat(np.arange(len(texts)), lengths)
    places = np.arange(len(owners)) + len(PADDING) * (owners + 2)
    return Ngrams(
        table=table,
        may_be_context=np.packbits(bits, bitorder="little"),
        contexts=len(contexts),
        context=np.concatenate(context).astype(np.int32),
        suffix=np.concatenate(suffix).astype(np.int32),
        uniform=256.0 ** -np.concatenate([[0], sizes]),
        longest=numbers[ORDER, places],
        previous=text.values[places - 1],
        block=blocks.astype(np.int32),
    )


def padded(texts: pa.Array) -> code_points.CodePoints:
    return code_points.decoded(pc.binary_replace_slice(texts, 0, 0, PADDING))


@kernel
def hash_all(points: np.ndarray, hashes: np.ndarray) -> None:
    """Fill row n with a hash of the n characters that end at each place."""
    hashes[0, : len(points)] = GOLDEN
    for n in range(1, ORDER + 1):
        shorter, longer = hashes[n - 1], hashes[n, 1:]
        following = points[1:]
        hashes[n, 0] = mix(GOLDEN, np.uint64(points[0]))
        for at in range(len(following)):
            longer[at] = mix(shorter[at], np.uint64(following[at]))


def _prefetching(_: Any, address: Any) -> tuple[Any, Any]:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        # For reading, into all caches, as data.
        builder.call(function, [builder.inttoptr(arguments[0], pointer), *map(number, (0, 3, 1))])

    return numba.void(address), generate


_prefetch: Any = intrinsic(_prefetching)


@inlined
def prefetch(array: np.ndarray, row: int | np.uint64) -> None:
    """Have the processor fetch a row while it goes on working."""
    _prefetch(array.ctypes.data + np.uint64(row) * np.uint64(array.strides[0]))


@inlined
def home(table: np.ndarray, key: np.uint64) -> np.uint64:
    return (key >> np.uint64(32)) * np.uint64(len(table)) >> np.uint64(32)


@inlined
def slot_of(table: np.ndarray, key: np.uint64) -> np.uint64:
    """Return where the key is in a hash table, or else the empty slot where it belongs."""
    slot = home(table, key)
    while (table[slot].key != key) & (table[slot].key != 0):
        slot = slot + np.uint64(1) if slot < np.uint64(len(table) - 1) else np.uint64(0)
    return slot


@kernel
def insert(entries: np.ndarray, table: np.ndarray) -> None:
    for entry in entries:
        if entry.key:
            table[slot_of(table, entry.key)] = entry
