"""The whole model: its files, which all workers share by memory mapping, and languages that users add."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from fineduck.udfs.language import LEAST_REPORTED_SCORE, Ranking
from fineduck.udfs.language.builtin import NAMES, evidence, profiles, sieve
from fineduck.udfs.language.builtin.alphabet import Alphabet, written_as
from fineduck.udfs.language.builtin.evidence import Languages
from fineduck.udfs.language.builtin.features import Reading
from fineduck.udfs.language.builtin.judge import Judge, probabilities
from fineduck.udfs.language.builtin.profiles import (
    COVERAGE,
    IS_LEARNED,
    RARITY,
    SIZE,
    SPECTRUM,
    TOTAL,
    Profile,
    Shelf,
)
from fineduck.udfs.runtime.points import utf8

# A text scores lower as its main script's share of it falls below this.
_FULL_SHARE = 2 / 3
_TEXTS_AT_ONCE, _STRIDE = 256, 4
MOST_LEARNED_FEATURES = 200_000


@dataclass(frozen=True)
class Model:
    """`scripts` names the alphabet's roles, and `labels` the languages.

    `priors` are added to the languages' log odds, since some are far commoner on the web. That of a
    small language is 0, or less if the model has seen no running text of it.
    """

    scripts: list[str]
    labels: list[str]
    known: Languages
    judge: Judge
    priors: np.ndarray

    @classmethod
    def open(cls, folder: Path) -> Self:
        def mapped(*names: str) -> list[np.ndarray]:
            return [np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in names]

        names = json.loads((folder / NAMES).read_text())
        alphabet, shelf = Alphabet(*mapped(*Alphabet._fields)), Shelf(*mapped(*Shelf._fields))
        known = languages_of(
            alphabet, names["scripts"], names["labels"], shelf, {}, *mapped("traits")
        )
        judge = Judge(*mapped(*Judge._fields))
        return cls(names["scripts"], names["labels"], known, judge, np.load(folder / "priors.npy"))

    def taught(self, texts: Mapping[str, str]) -> Self:
        """Add languages, or more text to known ones. No other language's profile changes."""
        labels = self.labels + sorted(texts.keys() - set(self.labels))
        added = len(labels) - len(self.labels)
        traits, learned = np.pad(self.known.traits, [(0, added), (0, 0)]), {}
        shelf = self.known.shelves[0]
        shelf = shelf._replace(bucket_starts=np.pad(shelf.bucket_starts, (0, added), "edge"))
        shelf.bucket_starts.flags.writeable = False
        for label, own in texts.items():
            at, script = labels.index(label), self.scripts.index(written_as(label[4:]))
            counts = profiles.counted(profiles.passages([own]), script, self.known.alphabet)
            learned[at] = profiles.profile(counts, MOST_LEARNED_FEATURES)
            traits[at] = _joined(traits[at], learned[at].traits)
            old = np.zeros(len(counts.features), np.uint8)
            profiles.look_up(counts.features, shelf, at, old)
            new = self.known.sums[old, profiles.levels_of(counts.counts / profiles.UNIT)]
            traits[at, SPECTRUM:] += profiles.spectrum(counts.features, new) - profiles.spectrum(
                counts.features, old
            )
        known = languages_of(self.known.alphabet, self.scripts, labels, shelf, learned, traits)
        priors = np.pad(self.priors, (0, added))
        priors[list(learned)] = priors[list(learned)].clip(0)
        return replace(self, labels=labels, known=known, priors=priors)

    def without(self, label: str) -> Self:
        """The model as it would be had it never seen a language. It can then be taught again."""
        at, scripts = self.labels.index(label), self.known.scripts.copy()
        scripts[at] = -1
        labels = [*self.labels[:at], "", *self.labels[at + 1 :]]
        return replace(self, labels=labels, known=self.known._replace(scripts=scripts))

    def __call__(self, texts: pa.Array, hidden: Sequence[str] | None = None) -> list[Ranking]:
        """`hidden` names a language for each text, which the model is to leave out."""
        numbers = {label: at for at, label in enumerate(self.labels)} if hidden else {}
        without = np.array(
            [numbers.get(label, -1) for label in hidden or [""] * len(texts)], np.int64
        )
        rankings = []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            part = slice(start, start + _TEXTS_AT_ONCE)
            rankings += self._ranked(evidence.gather(*utf8(texts[part]), self.known, without[part]))
        return rankings

    def rules_out(self, pages: Sequence[Sequence[str]], labels: Collection[str]) -> list[bool]:
        """Return for each page whether it has letters, and no piece that may be in these languages."""
        sought = np.zeros(len(self.labels), np.bool_)
        sought[[self.labels.index(label) for label in labels]] = True
        texts = pa.array([piece for page in pages for piece in page], pa.large_string())
        owners = np.repeat(np.arange(len(pages)), [len(page) for page in pages])
        commonest = np.flatnonzero(self.priors == self.priors.max())
        has_letters, is_open = sieve.sift(
            *utf8(texts), self.known, np.flatnonzero(sought), commonest, Reading.new()
        )
        is_out = np.zeros(len(pages), np.bool_)
        is_out[owners[has_letters]] = True
        # A sample of the pieces goes first. It reveals most pages in a sought language, whose other
        # pieces then need no check.
        places = np.flatnonzero(is_open)
        for turn in (places[::_STRIDE], np.delete(places, slice(None, None, _STRIDE))):
            for start in range(0, len(turn), _TEXTS_AT_ONCE):
                part = turn[start : start + _TEXTS_AT_ONCE]
                if len(part := part[is_out[owners[part]]]):
                    is_out[owners[part[self._has_chance(texts.take(part), sought)]]] = False
        return list(is_out.tolist())

    def _has_chance(self, texts: pa.Array, sought: np.ndarray) -> np.ndarray:
        found = evidence.gather(*utf8(texts), self.known, sought=sought)
        scores = probabilities(found.candidates, found.rows, self.judge, self.priors)[:, :-1]
        return np.asarray((sought[found.candidates] & (scores > LEAST_REPORTED_SCORE)).any(axis=1))

    def scripts_of(self, texts: pa.Array) -> list[str]:
        """Return the script whose words the model reads in each text."""
        found = (
            evidence.gather(*utf8(texts[at : at + _TEXTS_AT_ONCE]), self.known)
            for at in range(0, len(texts), _TEXTS_AT_ONCE)
        )
        return [self.scripts[script] for each in found for script in each.scripts]

    def _ranked(self, found: evidence.Evidence) -> list[Ranking]:
        scores = probabilities(found.candidates, found.rows, self.judge, self.priors)
        scores[:, :-1] *= np.minimum(found.shares / _FULL_SHARE, 1)[:, None]
        order = np.argsort(-scores, axis=1, kind="stable")
        scores = np.take_along_axis(scores, order, axis=1).round(4)
        languages = np.take_along_axis(
            np.pad(found.candidates, [(0, 0), (0, 1)], constant_values=-1), order, axis=1
        )
        counts = np.maximum((scores > LEAST_REPORTED_SCORE).sum(axis=1), 1)
        names = [*self.labels, "und"]
        return [
            [(names[own[at]], shares[at]) for at in range(count)]
            for own, shares, count in zip(
                languages.tolist(), scores.tolist(), counts.tolist(), strict=True
            )
        ]


def languages_of(
    alphabet: Alphabet, scripts: list[str], labels: list[str], shelf: Shelf,
    learned: dict[int, Profile], traits: np.ndarray,
) -> Languages:  # fmt: skip
    shelves = shelf, profiles.shelved(learned, len(labels))
    # Mapped arrays are read-only, and Numba would compile the kernels again for writable ones.
    for array in (*alphabet, *shelves[0], *shelves[1], traits):
        array.flags.writeable = False
    numbers = np.array(
        [scripts.index(written_as(label[4:])) if label else -1 for label in labels], np.int64
    )
    return Languages(alphabet, shelves, numbers, traits)


def _joined(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """The traits of two profiles whose counts are added up."""
    share = new[SIZE] / (old[SIZE] + new[SIZE])
    traits = (1 - share) * old + share * new
    traits[TOTAL:COVERAGE] = (old + new)[TOTAL:COVERAGE]
    traits[COVERAGE:RARITY] = np.maximum(old, new)[COVERAGE:RARITY]
    traits[IS_LEARNED], traits[SPECTRUM:] = share, old[SPECTRUM:]
    return np.asarray(traits)
