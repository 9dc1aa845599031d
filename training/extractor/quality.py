"""How much of a page's main text an extractor found, and how little else."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import mean
from typing import NamedTuple

import regex

SHINGLE = 4
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_WORD = regex.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")


class Match(NamedTuple):
    """A share of nothing is None."""

    precision: float | None
    recall: float | None


def words_of(text: str) -> list[str]:
    """A Han, kana or Thai character is a word."""
    return list(_WORD.findall(text))


def shingles_of(words: Sequence[str]) -> list[tuple[str, ...]]:
    return list(zip(*(words[at:] for at in range(min(SHINGLE, len(words)))), strict=False))


def match(found: str, gold: str) -> Match:
    ours, theirs = (Counter(shingles_of(words_of(text))) for text in (found, gold))
    shared = (ours & theirs).total()
    return Match(*(shared / each.total() if each else None for each in (ours, theirs)))


def means(matches: Iterable[Match]) -> tuple[float, float, float]:
    """Return precision and recall averaged over pages, and their F1."""
    precision, recall = (
        mean([share for share in shares if share is not None] or [0])
        for shares in zip(*matches, strict=True)
    )
    return precision, recall, 2 * precision * recall / (precision + recall or 1)
