"""The words of a batch of texts, as numbers that kernels can work on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fineduck.udfs.runtime.characters import BLANK, classes, code_points
from fineduck.udfs.runtime.kernels import kernel
from fineduck.udfs.runtime.points import CodePoints, encoded
from fineduck.udfs.runtime.spans import span_hash, table_size


@dataclass(frozen=True)
class Words:
    """Text i consists of `vocabulary[ids[offsets[i]:offsets[i + 1]]]`."""

    vocabulary: pa.Array
    ids: np.ndarray
    offsets: np.ndarray

    @classmethod
    def from_lists(cls, lists: pa.Array) -> Self:
        """Encode one list of words per text, dropping empty words."""
        flat = lists.flatten()
        is_word = pc.binary_length(flat).to_numpy() > 0
        numbered = (flat if is_word.all() else flat.filter(is_word)).dictionary_encode()
        offsets = lists.offsets.to_numpy()
        return cls(
            numbered.dictionary.cast(pa.large_string()),
            numbered.indices.to_numpy().astype(np.int32),
            offsets_of(is_word)[offsets - offsets[0]],
        )

    @classmethod
    def between_blanks(cls, texts: pa.Array) -> Self:
        points = code_points(texts)
        return cls.between(BLANK, points.values, points.offsets[:-1], points.offsets[1:])

    @classmethod
    def between(cls, flag: int, values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> Self:
        """Split each `values[start:end]` at the characters that have this flag."""
        most = int((ends - starts + 1).sum()) // 2
        lefts, rights = np.empty((2, most + 1), np.int64)
        offsets = np.zeros(len(starts) + 1, np.int64)
        _cut(values, starts, ends, classes, flag, lefts, rights, offsets)
        ids = np.empty(offsets[-1], np.int32)
        # The table is read at random, so a smaller one misses the processor's cache less often.
        table = np.zeros(table_size(len(ids) // 2 + 1), np.int64)
        count = _number(values, lefts, rights, table, ids)
        return cls(encoded(values, lefts[:count], rights[:count]), ids, offsets)

    @cached_property
    def points(self) -> CodePoints:
        return code_points(self.vocabulary)

    @cached_property
    def flags(self) -> np.ndarray:
        """The classes of each distinct word's characters."""
        return self.points.flags(classes)[0]

    def replaced(self, parts: "Words") -> "Words":
        """Replace each word by its parts; `parts` holds one text per word of the vocabulary."""
        ids, offsets = expand(self.ids, self.offsets, parts.ids, parts.offsets)
        return Words(parts.vocabulary, ids, offsets)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Add up each text's words, given a value for each word of the vocabulary."""
        sums = np.empty(len(self.offsets) - 1, np.int64)
        _add_up(self.ids, self.offsets, values.astype(np.int64, casting="safe"), sums)
        return sums

    def to_lists(self) -> pa.Array:
        return pa.LargeListArray.from_arrays(self.offsets, self.vocabulary.take(self.ids))


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


@kernel
def _cut(
    values: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    classes: np.ndarray,
    flag: int,
    lefts: np.ndarray,
    rights: np.ndarray,
    offsets: np.ndarray,
) -> None:
    count = 0
    for text in range(len(starts)):
        left, was_inside = starts[text], False
        # Always writing, and counting only at a word's end, leaves no branch to mispredict.
        for at in range(starts[text], ends[text]):
            is_inside = classes[values[at]] & flag == 0
            lefts[count], rights[count] = left, at
            count += was_inside & (not is_inside)
            left = left if is_inside else at + 1
            was_inside = is_inside
        lefts[count], rights[count] = left, ends[text]
        count += was_inside
        offsets[text + 1] = count


@kernel
def _number(
    values: np.ndarray, lefts: np.ndarray, rights: np.ndarray, table: np.ndarray, ids: np.ndarray
) -> int:
    """Give equal words one id, move the distinct ones to the front, and return their number.

    A slot of the table holds the upper 32 bits of a word's hash, and then its id plus one.
    """
    count, mask = 0, len(table) - 1
    for word in range(len(ids)):
        left, length = lefts[word], rights[word] - lefts[word]
        key = np.int64(span_hash(values, left, left + length))
        slot = key & mask
        while table[slot]:
            known = (table[slot] & 0xFFFFFFFF) - 1
            if table[slot] >> 32 == key >> 32 and rights[known] - lefts[known] == length:
                differences = 0
                for step in range(length):
                    differences |= values[left + step] ^ values[lefts[known] + step]
                if not differences:
                    break
            slot = (slot + 1) & mask
        if not table[slot]:
            lefts[count], rights[count] = left, left + length
            count += 1
            table[slot] = key >> 32 << 32 | count
        ids[word] = (table[slot] & 0xFFFFFFFF) - 1
    return count


@kernel
def _add_up(ids: np.ndarray, offsets: np.ndarray, values: np.ndarray, sums: np.ndarray) -> None:
    for text in range(len(sums)):
        total = 0
        for at in range(offsets[text], offsets[text + 1]):
            total += values[ids[at]]
        sums[text] = total


@kernel
def expand(
    ids: np.ndarray, offsets: np.ndarray, parts: np.ndarray, part_offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Replace each id by its run of `parts`, and return the texts' new offsets too."""
    total = 0
    for word in ids:
        total += part_offsets[word + 1] - part_offsets[word]
    values = np.empty(total, parts.dtype)
    moved = np.zeros(len(offsets), np.int64)
    end = 0
    for text in range(len(offsets) - 1):
        for word in ids[offsets[text] : offsets[text + 1]]:
            for part in range(part_offsets[word], part_offsets[word + 1]):
                values[end] = parts[part]
                end += 1
        moved[text + 1] = end
    return values, moved
