"""The model's pieces: strings that the teacher has a vector for, and the listed words."""

import bisect
import csv
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import regex
from safetensors import safe_open
from tokenizers import Tokenizer

from fineduck.base import hub
from fineduck.scorers.junk import TEACHER
from fineduck.udfs.junk import pieces
from fineduck.udfs.junk.model import KINDS
from training.junk.examples import HERE

TABLE_BITS = 20
# A shorter word may be an innocent one elsewhere, as Swahili's worst is Hausa for "and". English is on every site.
SHORTEST_SHARED, SHARED_LANGUAGE = 6, "eng_Latn"
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_PIECE = regex.compile(r"[\p{L}\p{M}]+|[^\d\s]|0")


@dataclass(frozen=True)
class Vocabulary:
    """Piece i is in `slots[i]` of `table`, and has `vectors[i]`, which is zero if the teacher lacks it.

    `kinds` is as in the model, and `listed` has the slots of each language's own list.
    """

    table: np.ndarray
    slots: np.ndarray
    vectors: np.ndarray
    kinds: np.ndarray
    listed: dict[str, set[int]]


def _as_piece(letters: str, starts_word: bool, ends_word: bool = False) -> str:
    if pieces.is_unspaced(ord(letters[0])) or not _LETTERS.match(letters):
        return letters
    return f"{' ' if starts_word else ''}{letters}{' ' if ends_word else ''}"


def _teacher_vectors() -> dict[str, np.ndarray]:
    """Return the mean input vector of all the teacher's tokens that are spelled as each piece."""
    name, _, commit = TEACHER.partition("@")
    tokens, weights = (
        hub.download(name, file, "Try again later.", commit)
        for file in ("tokenizer.json", "model.safetensors")
    )
    with safe_open(weights, "numpy") as file:
        embeddings = file.get_tensor("embeddings.word_embeddings.weight")
    rows = defaultdict(list)
    for token, row in sorted(Tokenizer.from_file(tokens).get_vocab().items()):
        if _PIECE.fullmatch(letters := pieces.spelling(token.removeprefix("##"))):
            rows[_as_piece(letters, not token.startswith("##"))].append(row)
    return {piece: embeddings[own].mean(axis=0) for piece, own in rows.items()}


def _listed_words() -> list[tuple[str, list[str], int]]:
    """Return each entry of `words.csv` as a piece, with its languages and its kind."""
    with (HERE / "words.csv").open(encoding="utf-8", newline="") as file:
        return [
            (
                _as_piece(pieces.spelling(word.rstrip("*")), True, not word.endswith("*")),
                row["languages"].split(),
                KINDS.index(row["kind"]) + 1,
            )
            for row in csv.DictReader(file)
            for word in row["words"].split()
        ]


def built() -> Vocabulary:
    taught, entries = _teacher_vectors(), _listed_words()
    names = sorted({*taught, *(piece for piece, *_ in entries)})
    table, slots = pieces.table_of(names, TABLE_BITS)
    centre = np.mean(list(taught.values()), axis=0, dtype=np.float64).astype(np.float32)
    vectors = np.stack([taught.get(name, taught.get(name.rstrip(), centre)) for name in names])
    vectors -= centre
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)

    kinds, is_shared = np.zeros(len(table), np.int8), np.zeros(len(table), bool)
    listed: dict[str, set[int]] = defaultdict(set)
    # The longest piece wins, so a stem lists every piece that starts with it. A longer entry has the last word.
    for piece, languages, kind in sorted(entries, key=lambda entry: (len(entry[0]), entry[2])):
        first, last = (bisect.bisect_left(names, piece + end) for end in ("", "\U0010ffff"))
        own = slots[first:last]
        kinds[own] = kind
        is_long = len(piece.strip()) >= SHORTEST_SHARED or pieces.is_unspaced(ord(piece[0]))
        is_shared[own] |= is_long or SHARED_LANGUAGE in languages
        for language in languages:
            listed[language].update(own.tolist())
    return Vocabulary(table, slots, vectors, np.where(is_shared, kinds, -kinds), dict(listed))
