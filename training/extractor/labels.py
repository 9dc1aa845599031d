"""From a page's main text, or from pieces of it, to a label for each line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from fineduck.extract.html.builtin.compiled import Array
from training.extractor.quality import SHINGLE, shingles_of, words_of

# Only the first so many occurrences of a shingle are tried as the start of a match.
MOST_PLACES = 30


def aligned(lines: Sequence[str], gold: str) -> tuple[Array, float]:
    """Return the share of each line that is main text, and the share of the main text found.

    The longest matches come first and each word is used once, so a headline counts where the
    article has it, and not again in a menu. A line without words is NaN.
    """
    split = [words_of(line.lower()) for line in lines]
    ours, theirs = [word for words in split for word in words], words_of(gold.lower())
    taken, used = np.zeros(len(ours), bool), np.zeros(len(theirs), bool)
    for length, here, there in sorted(_runs(ours, theirs), key=lambda run: -run[0]):
        free = ~taken[here : here + length] & ~used[there : there + length]
        if free.sum() >= SHINGLE:
            taken[here : here + length] |= free
            used[there : there + length] |= free
    ends = np.cumsum([len(words) for words in split])
    shares = np.array(
        [
            taken[end - len(words) : end].mean() if words else np.nan
            for words, end in zip(split, ends, strict=True)
        ]
    )
    _add_short_lines(shares, split, gold, used)
    return shares.astype(np.float32), float(used.mean()) if len(used) else 0.0


def _runs(ours: list[str], theirs: list[str]) -> Iterator[tuple[int, int, int]]:
    """Yield the length and the two places of each run of words that both have."""
    places = defaultdict(list)
    for there, shingle in enumerate(shingles_of(theirs)):
        places[shingle].append(there)
    for here, shingle in enumerate(shingles_of(ours)):
        for there in places.get(shingle, [])[:MOST_PLACES]:
            if here and there and ours[here - 1] == theirs[there - 1]:
                continue
            length, most = 0, min(len(ours) - here, len(theirs) - there)
            while length < most and ours[here + length] == theirs[there + length]:
                length += 1
            yield length, here, there


def _add_short_lines(shares: Array, split: list[list[str]], gold: str, used: Array) -> None:
    """A heading or a price can be too short to match. The copy nearest to main text is taken."""
    main, at = np.flatnonzero(shares > 0.5), 0
    places = defaultdict(list)
    for place, words in enumerate(split):
        if 0 < len(words) < SHINGLE:
            places[tuple(words)].append(place)
    for words in map(words_of, gold.lower().split("\n")):
        if len(main) and not used[at : at + len(words)].any():
            free = [place for place in places.get(tuple(words), []) if not shares[place]]
            if free:
                shares[min(free, key=lambda place: np.abs(main - place).min())] = 1
        at += len(words)


def from_pieces(lines: Sequence[str], wanted: Sequence[str], unwanted: Sequence[str]) -> Array:
    """Label the lines that hold a piece of the main text or of the rest; the others are NaN."""
    shares = np.full(len(lines), np.nan, np.float32)
    plain = [" ".join(words_of(line)) for line in lines]
    for share, pieces in ((0, unwanted), (1, wanted)):
        for piece in filter(None, (" ".join(words_of(each)) for each in pieces)):
            holders = [at for at, line in enumerate(plain) if piece in line]
            if not share or len(holders) == 1:
                shares[holders] = share
    return shares
