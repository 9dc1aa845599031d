"""Runs of words that a text shares with evaluation items.

No word tokenizer is used: it would cut the same Thai or Chinese passage differently in other
surroundings, and would miss an item in another language than the page's. Words end at blanks and
punctuation, and in a script without spaces each character counts as a part of a word.
"""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
import polars as pl
import pyarrow as pa
import regex

from fineduck.udfs.runtime import characters
from fineduck.udfs.runtime.characters import DIGIT, IGNORED, SEPARATOR
from fineduck.udfs.runtime.kernels import GOLDEN, kernel, mix

# Lengths are in quarters of a word. A number counts little, or all calendars would match.
WORD, NUMBER = 4, 1
_UNSPACED = {r"\p{Line_Break=SA}": 1, r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Yi}ー]": 2}
_FILTER_BITS = 24


@cache
def _character_lengths() -> np.ndarray:
    """Return the length of each character of an unspaced script, and zero for any other."""
    lengths = np.zeros(0x110000, np.uint8)
    assigned = "".join(map(chr, range(0x34000)))
    for pattern, length in _UNSPACED.items():
        for run in regex.finditer(f"{pattern}+", assigned):
            lengths[run.start() : run.end()] = length
    return lengths


def is_unspaced(character: str) -> bool:
    return bool(_character_lengths()[ord(character)])


def ngrams(texts: pa.Array, words: int) -> tuple[np.ndarray, np.ndarray]:
    """Return a hash of each run of this many words, and the index of the text that it is in."""
    points = characters.code_points(pl.Series(texts).str.normalize("NFKC").to_arrow())
    units = _units(
        points.values, points.offsets, characters.classes, characters.folded, _character_lengths()
    )
    return _runs(*units, words * WORD)


@dataclass(frozen=True)
class Index:
    """The items' distinct n-grams, sorted. One that several items have is credited to the first."""

    words: int
    hashes: np.ndarray
    items: np.ndarray
    # A filter on a hash's first bits, so that few n-grams of a corpus need the binary search.
    may_hold: np.ndarray

    @classmethod
    def of(cls, words: int, hashes: np.ndarray, items: np.ndarray) -> Self:
        distinct, first = np.unique(hashes, return_index=True)
        may_hold = np.zeros(1 << _FILTER_BITS, np.bool_)
        may_hold[distinct >> np.uint64(64 - _FILTER_BITS)] = True
        return cls(words, distinct, items[first], may_hold)

    def overlaps(self, texts: pa.Array) -> pl.DataFrame:
        """Return `row`, `item` and their distinct `shared_ngrams`, for the pairs that have any."""
        hashes, rows = ngrams(texts, self.words)
        is_likely = self.may_hold[hashes >> np.uint64(64 - _FILTER_BITS)]
        hashes, rows = hashes[is_likely], rows[is_likely]
        places = np.searchsorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        found = pl.DataFrame({"row": rows, "item": self.items[places], "hash": hashes})
        return (
            found.filter(self.hashes[places] == hashes)
            .group_by("row", "item")
            .agg(shared_ngrams=pl.col("hash").n_unique().cast(pl.Int64))
            .sort("row", "item")
        )


@kernel
def _units(
    points: np.ndarray,
    offsets: np.ndarray,
    classes: np.ndarray,
    folded: np.ndarray,
    character_lengths: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Hash each word or unspaced character, in lower case and without accents, and give its length."""
    hashes = np.empty(len(points), np.uint64)
    lengths = np.empty(len(points), np.uint8)
    ends = np.zeros(len(offsets), np.int64)
    count = 0
    for text in range(len(offsets) - 1):
        in_word = False
        for point in points[offsets[text] : offsets[text + 1]]:
            flags = classes[point]
            if flags & IGNORED:
                continue
            if flags & SEPARATOR:
                in_word = False
                continue
            alone = character_lengths[point]
            if alone or not in_word:
                hashes[count], lengths[count] = GOLDEN, alone or NUMBER
                count += 1
            in_word = not alone
            hashes[count - 1] = mix(hashes[count - 1], np.uint64(folded[point]))
            if in_word and not flags & DIGIT:
                lengths[count - 1] = WORD
        ends[text + 1] = count
    return hashes[:count], lengths[:count], ends


@kernel
def _runs(
    units: np.ndarray, lengths: np.ndarray, offsets: np.ndarray, least: int
) -> tuple[np.ndarray, np.ndarray]:
    """Roll a polynomial hash over the shortest run of length `least` that ends at each unit."""
    powers = np.ones(least + 1, np.uint64)
    for at in range(least):
        powers[at + 1] = powers[at] * GOLDEN
    hashes = np.empty(len(units), np.uint64)
    texts = np.empty(len(units), np.int32)
    count = 0
    for text in range(len(offsets) - 1):
        start, length, state = offsets[text], 0, np.uint64(0)
        for end in range(offsets[text], offsets[text + 1]):
            state = state * GOLDEN + units[end]
            length += lengths[end]
            while length - lengths[start] >= least:
                state -= units[start] * powers[end - start]
                length -= lengths[start]
                start += 1
            if length >= least:
                hashes[count], texts[count] = mix(GOLDEN, state), text
                count += 1
    return hashes[:count], texts[:count]
