"""The corpus as counts of features, in parts that profiles can be made with or without."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np
import polars as pl
import xxhash

from fineduck.udfs.language.builtin import profiles
from fineduck.udfs.language.builtin.alphabet import Alphabet, written_as
from fineduck.udfs.language.builtin.profiles import FROM_LIST, FROM_WEB, UNIT, Counts, Profile
from training.identifier.corpus import WEB, WORD_LISTS, Corpus

WEB_FOLDS = [f"{WEB} {fold}" for fold in range(4)]
LEAST_LETTERS = 2000
MOST_FEATURES = 24_000
# A list says less than the text it was counted in: it stops at 3,000 words, mostly of one book.
_LIST_WORDS = 7000
_PASSAGE_WORDS = 65


@dataclass
class Parts:
    """Each label's texts and counts by part: a source, or a fold of the web source."""

    alphabet: Alphabet
    scripts: list[str]
    texts: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    counts: dict[str, dict[str, Counts]] = field(default_factory=dict)

    def add_all_but_web(self, corpus: Corpus) -> None:
        for label, sources in corpus.texts.items():
            for source, texts in sources.items():
                if source != WEB:
                    self._put(label, source, texts)
        for label, words in corpus.word_lists.items():
            self.counts.setdefault(label, {})[WORD_LISTS] = self._listed(label, words)

    def add_web(self, label: str, texts: list[str]) -> None:
        for fold, own in folds(texts).items():
            self._put(label, fold, own)

    def _put(self, label: str, part: str, texts: list[str]) -> None:
        self.texts.setdefault(label, {})[part] = texts
        self.counts.setdefault(label, {})[part] = self.counted(label, texts)

    def counted(self, label: str, texts: Iterable[str]) -> Counts:
        return profiles.counted(profiles.passages(texts), self._script(label), self.alphabet)

    def profile(self, label: str, parts: Collection[str]) -> Profile | None:
        """Return None where these parts hold too little of the language."""
        own = {part: counts for part, counts in self.counts[label].items() if part in parts}
        sizes = {part: counts.totals[3] / UNIT for part, counts in own.items()}
        if (size := sum(sizes.values())) < LEAST_LETTERS:
            return None
        found = profiles.profile(profiles.merged(list(own.values())), MOST_FEATURES)
        found.traits[FROM_LIST] = sizes.get(WORD_LISTS, 0) / size
        found.traits[FROM_WEB] = sum(sizes.get(fold, 0) for fold in WEB_FOLDS) / size
        return found

    def profiles(
        self, without: Collection[str] = (), whole: dict[str, Profile] | None = None
    ) -> dict[str, Profile]:
        """`whole` has the profiles with every part, which are reused where none is left out."""
        found = {
            label: whole.get(label)
            if whole and not parts.keys() & set(without)
            else self.profile(label, parts.keys() - set(without))
            for label, parts in sorted(self.counts.items())
        }
        return {label: each for label, each in found.items() if each}

    def _listed(self, label: str, words: pl.DataFrame) -> Counts:
        shares = words["per_billion"].to_numpy() / 1e9
        length = min(_LIST_WORDS, words["corpus_tokens"][0])
        # As in running text, a word counts once in each passage that has it.
        times = -np.expm1(-_PASSAGE_WORDS * shares) * length / _PASSAGE_WORDS
        found = profiles.counted(
            words["word"].to_arrow(), self._script(label), self.alphabet, times
        )
        unlisted = max(0.0, 1 - shares.sum()) * length
        return found._replace(totals=found.totals * min(2, 1 + unlisted / times.sum()))

    def _script(self, label: str) -> int:
        return self.scripts.index(written_as(label[4:]))


def folds(texts: list[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {fold: [] for fold in WEB_FOLDS}
    for text in texts:
        found[WEB_FOLDS[xxhash.xxh32_intdigest(text.encode()) % len(WEB_FOLDS)]].append(text)
    return found
