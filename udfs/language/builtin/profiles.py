"""A language's profile: how often each feature occurs in its text, packed for fast lookup."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from fineduck.udfs.language.builtin.alphabet import Alphabet
from fineduck.udfs.language.builtin.features import KIND_BITS, KINDS, WORD, Reading, occurrences
from fineduck.udfs.runtime.kernels import kernel
from fineduck.udfs.runtime.points import utf8

# Counts are stored in sixteenths, since a word list gives fractions.
UNIT = 16
PASSAGE_CHARACTERS = 400
# A slot holds 11 bits of a feature's hash, and 5 for its count: level n is 2 ** ((n - 1) / 2).
SLOTS, LEVELS = 8, 32
COUNT_OF_LEVEL = np.array([0, *(2 ** (level / 2) for level in range(LEVELS - 1))])
_EACH_SLOT = np.uint64(0x0001_0001_0001_0001)
_FEATURES_PER_BUCKET = 7.4
# The index that `search` uses holds this many of each language's commonest words and 4-grams.
INDEXED = {WORD: 380, 4: 220}

# Columns of a profile's summary, its `traits`. The first three have one for each kind of feature.
TOTAL, COVERAGE, RARITY = 0, KINDS, 2 * KINDS
SIZE = TOTAL + 3
FROM_LIST, FROM_WEB, IS_LEARNED, SPECTRUM = range(3 * KINDS, 3 * KINDS + 4)
# The spectrum is the number of features of each kind at each level.
TRAITS = SPECTRUM + KINDS * LEVELS


class Counts(NamedTuple):
    """Sorted distinct features, their counts, and each kind's total, unlisted features included."""

    features: np.ndarray
    counts: np.ndarray
    totals: np.ndarray


class Profile(NamedTuple):
    buckets: np.ndarray
    indexed: np.ndarray
    strengths: np.ndarray
    traits: np.ndarray


class Shelf(NamedTuple):
    """Many profiles in one array, and their inverted index, with postings sorted by hash."""

    buckets: np.ndarray
    bucket_starts: np.ndarray
    postings: np.ndarray
    posting_starts: np.ndarray


def passages(texts: Iterable[str]) -> pa.Array:
    """Cut running text into parts of about equal length, at spaces where it has them."""
    joined = pl.Series([" ".join(" ".join(texts).split())])
    size = PASSAGE_CHARACTERS
    pattern = f".{{{size - 40},{size}}} |.{{1,{size}}}"
    return joined.str.extract_all(pattern).explode().drop_nulls().to_arrow()


def counted(
    texts: pa.Array, script: int, alphabet: Alphabet, times: np.ndarray | None = None
) -> Counts:
    """Count the features of the passages in a script, each weighted by `times` if given."""
    features, counts, of_text = occurrences(*utf8(texts), script, alphabet, Reading.new())
    units = counts * (np.int64(UNIT) if times is None else (times * UNIT).astype(np.int64)[of_text])
    kinds = (features & KIND_BITS).astype(np.int64)
    return merged([Counts(features, units, np.bincount(kinds, units, KINDS))])


def merged(parts: Sequence[Counts]) -> Counts:
    features, counts = (np.concatenate([part[at] for part in parts]) for at in (0, 1))
    order = np.argsort(features)
    features = features[order]
    starts = np.flatnonzero(np.diff(features, prepend=~features[:1]))
    summed = np.add.reduceat(counts[order], starts) if len(starts) else counts
    return Counts(features[starts], summed, np.sum([part.totals for part in parts], axis=0))


def profile(found: Counts, most_features: int) -> Profile:
    """Pack the counts into a hash table. A bucket with too many features drops the rarest."""
    # Among features with equal counts, words go first, since they say the most.
    order = np.argsort(-2 * found.counts - (found.features & KIND_BITS == WORD), kind="stable")
    order = order[found.counts[order] >= UNIT // 2]
    features, counts = found.features[order], found.counts[order] / UNIT
    kinds, totals = (features & KIND_BITS).astype(np.int64), found.totals / UNIT + 1
    size = 1 + int(min(len(features), most_features) / _FEATURES_PER_BUCKET)
    buckets, is_kept = _filled(features, levels_of(counts), size)

    # A leave-one-out estimate for new text: an occurrence is covered if its feature has another.
    again = np.where(is_kept & (counts >= 1.5), counts, 0)
    traits = np.zeros(TRAITS, np.float32)
    traits[TOTAL:COVERAGE] = totals
    traits[COVERAGE:RARITY] = np.bincount(kinds, again, KINDS) / totals
    logs = np.bincount(kinds, again * np.log(np.maximum(counts - 1, 1)), KINDS)
    traits[RARITY:FROM_LIST] = np.log(totals) - logs / (np.bincount(kinds, again, KINDS) + 1)

    traits[SPECTRUM:] = spectrum(features[is_kept], levels_of(counts[is_kept]))

    chosen = np.concatenate(
        [np.flatnonzero(kinds == kind)[:most] for kind, most in INDEXED.items()]
    )
    rates = counts[chosen] / totals[kinds[chosen]]
    strengths = np.clip(2 * np.log(rates) + np.where(kinds[chosen] == WORD, 24, 19), 1, 15)
    return Profile(buckets, features[chosen], strengths.astype(np.uint32), traits)


def spectrum(features: np.ndarray, levels: np.ndarray) -> np.ndarray:
    return np.bincount(
        (features & KIND_BITS).astype(np.int64) * LEVELS + levels, None, KINDS * LEVELS
    )


def levels_of(counts: np.ndarray) -> np.ndarray:
    levels = np.round(2 * np.log2(np.maximum(counts, 1))) + 1
    return np.where(counts > 0, np.minimum(levels, LEVELS - 1), 0).astype(np.uint8)


@kernel
def bucket_of(feature: np.uint64, buckets: int) -> np.uint64:
    return (feature >> np.uint64(32)) * np.uint64(buckets) >> np.uint64(32)


@kernel
def key_of(feature: np.uint64) -> np.uint16:
    return np.uint16(max(feature >> np.uint64(16) & np.uint64(0xFFE0), np.uint64(LEVELS)))


@kernel
def _filled(features: np.ndarray, levels: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    buckets, used = np.zeros((size, SLOTS), np.uint16), np.zeros(size, np.uint8)
    is_kept = np.zeros(len(features), np.bool_)
    for at, feature in enumerate(features):
        bucket, key = bucket_of(feature, size), key_of(feature)
        is_kept[at] = used[bucket] < SLOTS
        for slot in range(used[bucket]):
            is_kept[at] &= buckets[bucket, slot] ^ key >= LEVELS
        if is_kept[at]:
            buckets[bucket, used[bucket]] = key | levels[at]
            used[bucket] += 1
    return buckets, is_kept


@kernel
def look_up(features: np.ndarray, shelf: Shelf, language: int, levels: np.ndarray) -> None:
    """Give each feature's level in a profile, or 0. A bucket is read as two words of four slots."""
    start, end = shelf.bucket_starts[language], shelf.bucket_starts[language + 1]
    halves = shelf.buckets[start:end].view(np.uint64)
    levels[: len(features)] = 0
    size = len(features) if end > start else 0
    # In a loop of their own, these reads from memory overlap.
    first, second = np.empty(size, np.uint64), np.empty(size, np.uint64)
    for at in range(size):
        bucket = bucket_of(features[at], end - start)
        first[at], second[at] = halves[bucket, 0], halves[bucket, 1]
    for at in range(size):
        keys = key_of(features[at]) * _EACH_SLOT
        found = _level(first[at] ^ keys) | _level(second[at] ^ keys)
        levels[at] = found * _EACH_SLOT >> np.uint64(48)


@kernel
def _level(slots: np.uint64) -> np.uint64:
    """Keep the level of the slot whose key is zero, and clear the others."""
    full = _EACH_SLOT * np.uint64(0x7FF)
    is_zero = ~((slots >> np.uint64(5) & full) + full) >> np.uint64(11) & _EACH_SLOT
    return slots & is_zero * np.uint64(LEVELS - 1)


def shelved(profiles: dict[int, Profile], languages: int) -> Shelf:
    """Pack profiles, keyed by language number. Of the `languages` in all, some may have none."""
    profiles = dict(sorted(profiles.items()))
    sizes = np.zeros(languages + 1, np.int64)
    buckets = [np.zeros((0, SLOTS), np.uint16)]
    features, values = [np.zeros(0, np.uint64)], [np.zeros(0, np.uint32)]
    for language, each in profiles.items():
        sizes[language + 1] = len(each.buckets)
        buckets.append(each.buckets)
        features.append(each.indexed)
        values.append(each.strengths | np.uint32(language << 4))
    hashes = np.concatenate(features)
    order = np.argsort(hashes, kind="stable")
    hashes = hashes[order]
    # A posting holds 16 more bits of the hash, 12 for the language, and 4 bits of strength.
    postings = (hashes & np.uint64(0xFFFF0000)).astype(np.uint32) | np.concatenate(values)[order]
    groups = 1 + len(hashes) // 8
    group_of = (hashes >> np.uint64(32)) * np.uint64(groups) >> np.uint64(32)
    starts = np.searchsorted(group_of, np.arange(groups + 1, dtype=np.uint64)).astype(np.uint32)
    return Shelf(np.concatenate(buckets), np.cumsum(sizes), postings, starts)
