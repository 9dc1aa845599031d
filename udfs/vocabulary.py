"""Each text's distinct words as hashes, so that SQL can count stopwords without the text."""

from functools import cache

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa

from udfs.characters import PUNCTUATION
from udfs.compiled import kernel
from udfs.words import Words, expand


@cache
def _database() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"threads": 1})


def hashes_of(strings: pa.Array) -> np.ndarray:
    """Hash with the very function that the models apply to stopwords and wordlists."""
    relation = _database().cursor().from_arrow(pa.table({"string": strings}))
    return np.asarray(relation.select("md5_number_lower(string) as hash").fetchnumpy()["hash"])


def distinct_words(words: Words) -> tuple[dict[str, pa.Array], pa.Table]:
    """Return the texts' word columns, and each word of the batch with its hash and count.

    `part_hashes` are the parts between punctuation of those words that hold any.
    """
    word = pl.Series(words.vocabulary)
    is_compound = word.str.contains(f"[{PUNCTUATION}]") & word.str.contains(r"\p{L}")
    compounds = word.zip_with(is_compound, pl.Series([""]))
    parts = Words.from_lists(compounds.str.extract_all(f"[^{PUNCTUATION}]+").to_arrow())
    hashes = hashes_of(pa.concat_arrays([words.vocabulary, parts.vocabulary]))
    word_hashes, part_hashes = np.split(hashes, [len(word)])

    ids, counts, offsets = _count_distinct(words.ids, words.offsets, len(word))
    part_ids, part_offsets = expand(ids, offsets, parts.ids, parts.offsets)
    columns = {
        "word_hashes": pa.LargeListArray.from_arrays(offsets, word_hashes[ids]),
        "word_counts": pa.LargeListArray.from_arrays(offsets, counts),
        "part_hashes": pa.LargeListArray.from_arrays(part_offsets, part_hashes[part_ids]),
    }
    totals = np.bincount(words.ids, minlength=len(word))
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
