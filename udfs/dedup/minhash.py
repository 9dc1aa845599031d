"""MinHash bands over 5-grams of normalized words."""

import numpy as np
import pyarrow as pa

from fineduck.udfs.dedup.banding import Banding
from fineduck.udfs.runtime import characters
from fineduck.udfs.runtime.characters import DECIMAL_MARK, DIGIT, IGNORED, SEPARATOR
from fineduck.udfs.runtime.kernels import GOLDEN, kernel, mix, run_hashes
from fineduck.udfs.tokenizers.words import Words, expand, offsets_of

SHINGLE_WORDS = 5
SKETCH_BINS = 256


def plain_words(words: Words) -> tuple[np.ndarray, np.ndarray]:
    """Return the hashes of the texts' normalized words, and where each text starts."""
    composed = characters.composed(words.vocabulary, words.points)
    points = words.points if composed is words.vocabulary else characters.code_points(composed)
    parts = _normalized(points.values, points.offsets, characters.classes, characters.folded)
    return expand(words.ids, words.offsets, *parts)


def sketches(words: Words) -> pa.Array:
    """Return a string for each text.

    The share of positions at which two strings agree estimates the texts' share of common 5-grams.
    """
    found = _sketches(*plain_words(words))
    return pa.array(found.view(f"S{SKETCH_BINS}").ravel()).cast(pa.large_string())


def minhash_bands(words: Words, banding: Banding, shingle_words: int = SHINGLE_WORDS) -> pa.Array:
    """Return each text's band hashes; a text shorter than a shingle has none."""
    hashes, offsets = plain_words(words)
    bands = _bands(hashes, offsets, banding.bands, banding.hashes_per_band, shingle_words)
    has_bands = np.diff(offsets) >= shingle_words
    return pa.LargeListArray.from_arrays(
        offsets_of(has_bands * banding.bands), bands[has_bands].ravel()
    )


@kernel
def _normalized(
    points: np.ndarray, offsets: np.ndarray, classes: np.ndarray, folded: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Hash each word's parts between punctuation: lower case, no accents, any number as 0."""
    hashes = np.empty(len(points), np.uint64)
    hash_offsets = np.zeros(len(offsets), np.int64)
    count = 0
    for word in range(len(offsets) - 1):
        end = offsets[word + 1]
        state = GOLDEN
        in_number = False
        for at in range(offsets[word], end):
            flags = classes[points[at]]
            if flags & IGNORED:
                continue
            if in_number and flags & DECIMAL_MARK and at + 1 < end:
                flags |= classes[points[at + 1]] & DIGIT
            if flags & DIGIT:
                if not in_number:
                    state = mix(state, np.uint64(48))
            elif not flags & SEPARATOR:
                state = mix(state, np.uint64(folded[points[at]]))
            elif state != GOLDEN:
                hashes[count] = state
                count += 1
                state = GOLDEN
            in_number = flags & DIGIT != 0
        if state != GOLDEN:
            hashes[count] = state
            count += 1
        hash_offsets[word + 1] = count
    return hashes[:count], hash_offsets


@kernel
def _bands(
    words: np.ndarray, offsets: np.ndarray, bands: int, rows: int, shingle_words: int
) -> np.ndarray:
    # Each hash function is its own bijection of 32 bits, which compiles to vector instructions.
    seeds = np.empty(bands * rows, np.uint32)
    factors = np.empty(bands * rows, np.uint32)
    state = GOLDEN
    for function in range(bands * rows):
        state = mix(mix(state, np.uint64(function)), GOLDEN)
        seeds[function] = np.uint32(state)
        factors[function] = np.uint32(state >> np.uint64(32)) | np.uint32(1)

    result = np.empty((len(offsets) - 1, bands), np.uint64)
    minima = np.empty(bands * rows, np.uint32)
    for text in range(len(offsets) - 1):
        minima[:] = 0xFFFFFFFF
        for start in range(offsets[text], offsets[text + 1] - shingle_words + 1):
            state = GOLDEN
            for at in range(shingle_words):
                state = mix(state, words[start + at])
            shingle = np.uint32(state)
            for function in range(len(minima)):
                value = np.uint32(np.uint32(shingle ^ seeds[function]) * factors[function])
                minima[function] = min(minima[function], value)
        for band in range(bands):
            # Seeded by the band's number, so that equal hashes are always of the same band.
            state = mix(GOLDEN, np.uint64(band))
            for row in range(rows):
                state = mix(state, np.uint64(minima[band * rows + row]))
            result[text, band] = state
    return result


@kernel
def _sketches(words: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Fast similarity sketching (Dahlgaard, Knudsen and Thorup, 2017).

    The shingles are hashed into bins, round after round, until no bin is empty. A bin keeps the
    lowest hash of the first round that reached it, reduced to one of 127 characters.
    """
    result = np.ones((len(offsets) - 1, SKETCH_BINS), np.uint8)
    minima, empty = np.empty(SKETCH_BINS, np.uint64), ~np.uint64(0)
    for text in range(len(offsets) - 1):
        shingles = run_hashes(words[offsets[text] : offsets[text + 1]], SHINGLE_WORDS)
        minima[:], filled, turn = empty, 0, np.uint64(0)
        while len(shingles) and filled < SKETCH_BINS:
            for shingle in shingles:
                state = mix(mix(shingle, turn), GOLDEN)
                place = state % np.uint64(SKETCH_BINS)
                filled += minima[place] == empty
                minima[place] = min(minima[place], turn << np.uint64(40) | state >> np.uint64(24))
            turn += np.uint64(1)
        for at in range(SKETCH_BINS):
            result[text, at] += minima[at] % np.uint64(127)
    return result
