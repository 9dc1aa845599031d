"""Signatures that the pages of one template share, even if every few words differ."""

import numpy as np
import pyarrow as pa

from fineduck.udfs.dedup.banding import Banding
from fineduck.udfs.dedup.minhash import minhash_bands, plain_words
from fineduck.udfs.tokenizers.words import Words

_THIRD_WORDS = 64
_BANDING = Banding(bands=16, hashes_per_band=1)


def outline_bands(words: Words) -> pa.Array:
    """Return band hashes of pairs of words, since such pages may share no 5-gram."""
    return minhash_bands(words, _BANDING, shingle_words=2)


def outlines(words: Words) -> pa.Array:
    """Return a string for each text, with a character for each word at the centre of its thirds."""
    hashes, offsets = plain_words(words)
    third = np.diff(offsets)[:, None, None] // 3
    taken, steps = np.minimum(third, _THIRD_WORDS), np.arange(_THIRD_WORDS)
    starts = offsets[:-1, None, None] + third * np.arange(3)[:, None] + (third - taken) // 2
    places = (starts + steps)[np.broadcast_to(steps < taken, (len(third), 3, _THIRD_WORDS))]
    characters = (1 + hashes[places] % np.uint64(127)).astype(np.uint8)
    ends = np.append(0, np.cumsum(3 * taken.ravel()))
    return pa.LargeStringArray.from_buffers(len(third), *map(pa.py_buffer, (ends, characters)))
