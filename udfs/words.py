"""The words of a batch of texts, as numbers that kernels can work on."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.compiled import kernel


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
        encoded = (flat if is_word.all() else flat.filter(is_word)).dictionary_encode()
        offsets = lists.offsets.to_numpy()
        return cls(
            encoded.dictionary.cast(pa.large_string()),
            encoded.indices.to_numpy().astype(np.int32),
            offsets_of(is_word)[offsets - offsets[0]],
        )

    @classmethod
    def between_blanks(cls, texts: pa.Array) -> Self:
        return cls.from_lists(pc.utf8_split_whitespace(texts))

    def replaced(self, parts: "Words") -> "Words":
        """Replace each word by its parts; `parts` holds one text per word of the vocabulary."""
        ids, offsets = expand(self.ids, self.offsets, parts.ids, parts.offsets)
        return Words(parts.vocabulary, ids, offsets)

    def to_lists(self) -> pa.Array:
        return pa.LargeListArray.from_arrays(self.offsets, self.vocabulary.take(self.ids))


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


@kernel
def expand(
    ids: np.ndarray, offsets: np.ndarray, parts: np.ndarray, part_offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Replace each id by its run of `parts`, and move the texts' offsets along."""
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
