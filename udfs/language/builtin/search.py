"""Finds a text's few candidate languages, in the index of each language's commonest features."""

import numpy as np

from fineduck.udfs.language.builtin.features import KIND_BITS, LONGEST_RUN, WORD
from fineduck.udfs.language.builtin.profiles import Shelf, bucket_of
from fineduck.udfs.runtime.kernels import kernel

CANDIDATES = 6
_LEAST_CANDIDATE_SHARE = 0.55
_MOST_SEARCHED = 200


@kernel
def search(
    features: np.ndarray,
    shelves: tuple[Shelf, Shelf],
    scripts: np.ndarray,
    script: int,
    hidden: int,
    candidates: np.ndarray,
) -> int:
    """Fill `candidates` with languages of the script, likeliest first, and return their number."""
    searched, size = np.empty(len(features) + 1, np.uint64), 0
    for feature in features:
        kind = feature & KIND_BITS
        searched[size] = feature
        # Long texts are searched by their words, which are few and say much.
        size += (kind == WORD) | ((kind == LONGEST_RUN) & (size < _MOST_SEARCHED))
    scores = np.zeros((2, len(scripts)), np.int32)
    for number, shelf in enumerate(shelves):
        if len(shelf.postings):
            _add_postings(searched[:size], shelf.postings, shelf.posting_starts, scores[number])
    count, best = 0, np.zeros(CANDIDATES, np.int32)
    for language in range(len(scripts)):
        score = max(scores[0, language], scores[1, language]) + 1
        if score > best[CANDIDATES - 1] and scripts[language] == script and language != hidden:
            at = min(count, CANDIDATES - 1)
            while at and best[at - 1] < score:
                best[at], candidates[at] = best[at - 1], candidates[at - 1]
                at -= 1
            best[at], candidates[at], count = score, language, min(count + 1, CANDIDATES)
    while count > 2 and best[count - 1] < _LEAST_CANDIDATE_SHARE * best[0]:
        count -= 1
        candidates[count] = -1
    return count


@kernel
def _add_postings(
    features: np.ndarray, postings: np.ndarray, starts: np.ndarray, scores: np.ndarray
) -> None:
    # In a loop of their own, these reads from memory overlap.
    spans = np.empty((len(features), 2), np.uint32)
    for at, feature in enumerate(features):
        group = bucket_of(feature, len(starts) - 1)
        spans[at, 0], spans[at, 1] = starts[group], starts[group + np.uint64(1)]
    for at, feature in enumerate(features):
        key = np.uint32(feature)
        for place in range(np.uint64(spans[at, 0]), np.uint64(spans[at, 1])):
            posting = postings[place]
            scores[np.uint32(posting >> 4 & 0xFFF)] += (posting & 15) * (posting ^ key < 0x10000)
