"""Signatures against the formula and datasketch; clusters against a union-find."""

import math
import random
import uuid
from datetime import datetime

import pytest
from datasketch import MinHash

from fineduck.udfs.dedup.banding import Banding
from tests.models.support import bands, cluster, planted_pair
from tests.support import articles


def union_find(signatures, keys):
    parent = list(range(len(signatures)))

    def root(node):
        while parent[node] != node:
            parent[node] = parent[parent[node]]
            node = parent[node]
        return node

    first_with = {}
    for at, signature in enumerate(signatures):
        for band in enumerate(signature):
            parent[root(at)] = root(first_with.setdefault(band, at))
    members = {}
    for at in range(len(signatures)):
        members.setdefault(root(at), []).append(at)
    summary = {
        top: (min(group, key=keys.__getitem__), len(group)) for top, group in members.items()
    }
    return [summary[root(at)] for at in range(len(signatures))]


@pytest.mark.parametrize("similarity", [0.5, 0.7, 0.8, 0.9])
def test_planted_pairs_are_linked_at_the_formulas_rate(similarity):
    generator, pairs = random.Random(1), 2000
    texts = [text for _ in range(pairs) for text in planted_pair(generator, similarity)]
    clusters, _ = cluster(bands(texts))
    rate = sum(size == 2 for _, size in clusters) / 2 / pairs
    expected = 1 - (1 - similarity**8) ** 14
    print(f"similarity {similarity}: linked {rate:.4f}, formula {expected:.4f}")
    assert {size for _, size in clusters} <= {1, 2}
    assert abs(rate - expected) <= 3 * math.sqrt(expected * (1 - expected) / pairs)


def test_single_hashes_estimate_similarity_as_datasketch_does():
    texts = planted_pair(random.Random(2), 0.6)
    ours = bands(texts, banding=Banding(2000, 1))
    theirs = [MinHash(num_perm=2000) for _ in texts]
    for sketch, words in zip(theirs, map(str.split, texts), strict=True):
        sketch.update_batch([" ".join(words[at : at + 5]).encode() for at in range(len(words) - 4)])
    assert len(set(ours[0]) & set(ours[1])) / 2000 == pytest.approx(
        theirs[0].jaccard(theirs[1]), abs=0.05
    )


@pytest.mark.parametrize("similarity", [0.5, 0.8, 0.9])
def test_bands_chosen_for_a_similarity_link_above_it_and_not_below(similarity):
    banding = Banding.for_similarity(similarity)
    below, above = (
        1 - (1 - s**banding.hashes_per_band) ** banding.bands
        for s in (similarity - 0.15, similarity + 0.09)
    )
    assert below < 0.2 and above > 0.7


@pytest.mark.parametrize(("seed", "buckets"), [(0, 3000), (1, 12_000), (2, 18_000), (3, 60_000)])
def test_clusters_of_a_random_graph_are_a_union_finds(seed, buckets):
    generator = random.Random(seed)
    signatures = [
        [generator.randrange(buckets) for _ in range(generator.randrange(5))] for _ in range(4000)
    ]
    clusters, keys = cluster(signatures)
    assert clusters == union_find(signatures, keys)


@pytest.mark.parametrize(
    "keys", [None, [uuid.UUID(int=at) for at in range(1000)]], ids=["random", "ordered"]
)
def test_a_chain_of_1000_is_one_cluster(keys):
    signatures = [[at // 2, (at + 1) // 2] for at in range(1000)]
    clusters, keys = cluster(signatures, keys=keys)
    assert clusters == union_find(signatures, keys) == [(keys.index(min(keys)), 1000)] * 1000


def test_100000_copies_are_one_cluster():
    signatures = bands(articles("swh_Latn")[:1]) * 100_000
    clusters, keys = cluster(signatures)
    assert clusters == union_find(signatures, keys) == [(keys.index(min(keys)), 100_000)] * 100_000


def test_the_earliest_copy_survives_and_an_undated_one_comes_last():
    clusters, _ = cluster([[7]] * 3, dates=[None, datetime(2024, 1, 1), datetime(2021, 1, 1)])
    assert clusters == [(2, 3)] * 3


def test_languages_are_never_linked():
    clusters, _ = cluster([[7]] * 2, languages=["swh_Latn", "tur_Latn"])
    assert clusters == [(0, 1), (1, 1)]


def test_case_accents_numbers_and_punctuation_do_not_count():
    one, other = bands(
        ["L'été 2019, à Paris : 3,5 degrés de plus !", "l ete 7 A PARIS 12 degre\u0301s de-plus"]
    )
    assert one == other and len(one) == 14


@pytest.mark.parametrize(
    ("tokenizer", "variants"),
    [
        ("indicnlp:hi", ["कुल", "कूल", "केल", "कल"]),
        ("pythainlp", ["ปา", "ป่า", "ป้า"]),
        ("icu", ["かき", "かぎ"]),
    ],
)
def test_texts_that_differ_in_vowel_or_tone_marks_share_no_band(tokenizer, variants):
    hashes = [
        band
        for signature in bands([f"{word} " * 9 for word in variants], tokenizer)
        for band in signature
    ]
    assert len(set(hashes)) == 14 * len(variants)


def test_a_text_under_five_words_has_no_signature():
    assert [len(signature) for signature in bands(["a, b. c! d?", "a b c d e"])] == [0, 14]
