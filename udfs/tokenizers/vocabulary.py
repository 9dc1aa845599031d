"""Each text's distinct words as hashes, so that SQL can count stopwords without the text."""

import numpy as np
import pyarrow as pa

from fineduck.udfs.dedup.md5 import md5_lower
from fineduck.udfs.runtime.characters import JOINT, PART_LETTER
from fineduck.udfs.runtime.kernels import kernel
from fineduck.udfs.tokenizers.words import Words, expand


def hashes_of(strings: pa.Array) -> np.ndarray:
    """Hash as the dbt models hash stopwords and wordlists."""
    return md5_lower(strings)


def distinct_words(words: Words) -> tuple[dict[str, pa.Array], pa.Table]:
    """Return the texts' word columns, and each word of the batch with its hash and count.

    `part_hashes` are the hashes of the parts of words with punctuation inside, such as `l'eau`.
    """
    values, starts, ends = words.points.values, words.points.offsets[:-1], words.points.offsets[1:]
    is_compound = (words.flags & JOINT > 0) & (words.flags & PART_LETTER > 0)
    parts = Words.between(JOINT, values, starts, np.where(is_compound, ends, starts))
    word_hashes, part_hashes = hashes_of(words.vocabulary), hashes_of(parts.vocabulary)

    ids, counts, offsets = _count_distinct(words.ids, words.offsets, len(word_hashes))
    part_ids, part_offsets = expand(ids, offsets, parts.ids, parts.offsets)
    columns = {
        "word_hashes": pa.LargeListArray.from_arrays(offsets, word_hashes[ids]),
        "word_counts": pa.LargeListArray.from_arrays(offsets, counts),
        "part_hashes": pa.LargeListArray.from_arrays(part_offsets, part_hashes[part_ids]),
    }
    totals = np.bincount(words.ids, minlength=len(word_hashes))
    return columns, pa.table({"word": words.vocabulary, "word_hash": word_hashes, "count": totals})


@kernel
def _count_distinct(
    ids: np.ndarray, offsets: np.ndarray, vocabulary_size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    distinct = np.empty(len(ids), np.int32)
    counts = np.zeros(len(ids), np.int32)
    ends = np.zeros(len(offsets), np.int64)
    place = np.full(vocabulary_size, -1, np.int64)
    end = 0
    for text in range(len(offsets) - 1):
        for word in ids[offsets[text] : offsets[text + 1]]:
            if place[word] < ends[text]:
                place[word] = end
                distinct[end] = word
                end += 1
            counts[place[word]] += 1
        ends[text + 1] = end
    return distinct[:end], counts[:end], ends
