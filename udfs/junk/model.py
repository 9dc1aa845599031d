"""From a text's pieces to its junk scores, and back to the words that weighed most."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import regex
from safetensors import safe_open
from safetensors.numpy import save

from fineduck.udfs.junk import SCORES, WEIGHTS, pieces
from fineduck.udfs.runtime.characters import code_points
from fineduck.udfs.runtime.kernels import kernel
from fineduck.udfs.runtime.points import CodePoints

# The weights depend on all of these. `ambiguous` words have innocent senses too, and `sober` ones are
# those of news, medicine and teaching.
KINDS = ("explicit", "suggestive", "ambiguous", "gambling", "sober")
# A text is taken to have this many more pieces that weigh nothing, so a short one needs stronger words.
PADDING = np.array([60, 60, 150, 60])
# Pornography and gambling lose this much of their log odds until two listed words bear them out.
_UNCONFIRMED = 4.0
# A word is not worth naming unless it has this share of the weightiest one's weight.
_LEAST_SHOWN = 0.25
_ARRAYS = ("table", "kinds", "weights", "scales", "kind_weights", "biases", "exceptions", "starts")
# In Thai and its like, a piece of one or two letters is no word.
_READABLE = regex.compile(r"\p{Han}[\p{L}\p{M}]*|\p{L}[\p{L}\p{M}]{2,}")
_WORD = regex.compile(r"[\p{L}\p{M}]+")


def densities(listed: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return a feature for each kind of listed word. The root makes the tenth word count for less than the first."""
    return np.asarray(np.sqrt(listed * np.sqrt(200 / (sizes[:, None] + 60)) + 0.25) - 0.5)


def doubts(listed: np.ndarray) -> np.ndarray:
    """Return what each text's log odds lose for lack of listed words."""
    explicit, suggestive, ambiguous, gambling, _ = listed.T
    # It takes five ambiguous words to prove as much as one explicit word.
    proof, none = 2 * explicit + suggestive + np.ceil(ambiguous / 4), np.zeros(len(listed))
    return _UNCONFIRMED * np.stack([proof < 2, gambling < 2, none, none], axis=1)


@dataclass(frozen=True)
class Model:
    """`kinds` and `weights` have a row for each slot of `table`.

    A kind counts from 1, and is negative for a word that is listed only in some languages. Each of
    the `languages` has `exceptions`, from its `starts` on: the slots for which that sign is reversed.
    It also has a row of `biases`, whose last row serves any other language.
    """

    table: np.ndarray
    kinds: np.ndarray
    weights: np.ndarray
    scales: np.ndarray
    kind_weights: np.ndarray
    biases: np.ndarray
    exceptions: np.ndarray
    starts: np.ndarray
    languages: dict[str, int]

    def save(self, path: Path) -> None:
        arrays = {name: np.ascontiguousarray(getattr(self, name)) for name in _ARRAYS}
        path.write_bytes(save(arrays, {"languages": json.dumps(list(self.languages))}))

    @classmethod
    def read(cls, path: Path) -> Self:
        with safe_open(path, "numpy") as file:
            languages = json.loads(file.metadata()["languages"])
            arrays = {name: file.get_tensor(name) for name in _ARRAYS}
        return cls(**arrays, languages={label: row for row, label in enumerate(languages)})

    def _row(self, language: str | None) -> int:
        return self.languages.get(language or "", len(self.languages))

    def totals(self, found: pieces.Found, language: str | None) -> tuple[np.ndarray, np.ndarray]:
        """Return each text's sum of weights for each score, and its listed words of each kind."""
        row = self._row(language)
        own = self.exceptions[self.starts[row] : self.starts[row + 1]]
        return _totals(found.slots, found.offsets, self.weights, self.kinds, own)

    def log_odds(self, texts: CodePoints, language: str | None) -> np.ndarray:
        """Return a row for each text, and a column for each of `SCORES`."""
        found = pieces.find(texts, self.table)
        (sums, listed), sizes = self.totals(found, language), np.diff(found.offsets)
        wording = self.scales * sums / (sizes[:, None] + PADDING)
        # Not a product of matrices, whose last digits would depend on the batch.
        lists = (densities(listed, sizes)[:, :, None] * self.kind_weights).sum(axis=1)
        return np.asarray(wording + lists - doubts(listed) + self.biases[self._row(language)])

    def scores(self, texts: CodePoints, language: str | None) -> np.ndarray:
        return probabilities(self.log_odds(texts, language))

    def weightiest_words(self, text: str, language: str, most: int) -> dict[str, list[str]]:
        """Return the words that raise each score most, the first most of all."""
        found = pieces.find(code_points(pa.array([text], pa.large_string())), self.table)
        size = np.array([len(found.slots)])
        sums, listed = self.totals(found._replace(offsets=np.arange(size[0] + 1)), language)
        counts = listed.sum(axis=0, keepdims=True)
        shares = listed / np.maximum(counts, 1) * densities(counts, size)
        effects = self.scales * sums / (size + PADDING) + shares @ self.kind_weights
        totals: dict[str, np.ndarray] = {}
        for start, end, effect in zip(found.starts, found.ends, effects, strict=True):
            if word := _word_around(text, start, end):
                totals[word] = totals.get(word, 0) + effect
        weightiest = {}
        for column, name in enumerate(SCORES):
            ranked = sorted(((each[column], word) for word, each in totals.items()), reverse=True)
            least = max(ranked[0][0] * _LEAST_SHOWN, 0) if ranked else 0
            weightiest[name] = [word for weight, word in ranked[:most] if weight > least]
        return weightiest


def probabilities(log_odds: np.ndarray) -> np.ndarray:
    """None is 0 or 1, which no other evidence could move."""
    return np.asarray((1 / (1 + np.exp(-log_odds.clip(-9, 9)))).round(4))


def _word_around(text: str, start: int, end: int) -> str:
    """Return the word that holds this piece, or the piece where words are not spaced. Signs give ''."""
    if pieces.is_unspaced(ord(text[start])):
        return found[0] if (found := _READABLE.match(text, start, end)) else ""
    words = _WORD.finditer(text, max(start - pieces.LONGEST, 0), end + pieces.LONGEST)
    return next((word[0].lower() for word in words if word.start() <= start < word.end()), "")


@cache
def shipped() -> Model:
    return Model.read(WEIGHTS)


@kernel
def _totals(
    slots: np.ndarray, offsets: np.ndarray, weights: np.ndarray, kinds: np.ndarray, own: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    sums = np.zeros((len(offsets) - 1, weights.shape[1]), np.int64)
    listed = np.zeros((len(offsets) - 1, len(KINDS)), np.int64)
    for text in range(len(sums)):
        for slot in slots[offsets[text] : offsets[text + 1]]:
            for score in range(weights.shape[1]):
                sums[text, score] += weights[slot, score]
            if kinds[slot]:
                place = np.searchsorted(own, slot)
                is_exception = place < len(own) and own[place] == slot
                listed[text, abs(kinds[slot]) - 1] += (kinds[slot] > 0) != is_exception
    return sums, listed
