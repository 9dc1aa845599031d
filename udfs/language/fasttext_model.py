"""Any supervised fastText model, GlotLID among them.

A text's vector is a sum over its words, so each distinct word of a batch is looked up once. The
file is mapped, not read, so all workers share one copy. Rarer kinds of model go to fastText itself.
"""

import struct

import numpy as np
import polars as pl
import pyarrow as pa

from fineduck.udfs.language import LEAST_REPORTED_SCORE, Identifier, Ranking
from fineduck.udfs.language.fasttext_header import (
    HEADER_BYTES,
    SOFTMAX,
    Header,
    read_header,
    unusable,
)
from fineduck.udfs.language.ranking import rankings, softmax
from fineduck.udfs.runtime.kernels import kernel
from fineduck.udfs.runtime.points import utf8
from fineduck.udfs.tokenizers.words import Words

PREFIX = "__label__"
END_OF_LINE = "</s>"


def load(path: str) -> Identifier:
    header = read_header(path)
    try:
        if header.loss == SOFTMAX and header.word_ngrams == 1 and header.pruned < 0:
            data = np.asarray(np.memmap(path, np.uint8, "r"))
            starts = _entry_starts(data, HEADER_BYTES, header.entries)
            is_quantized = data[starts[-1]]
            if not is_quantized:
                return _Mapped(data, header, starts)
        return _Library(path)
    except (ValueError, IndexError, RuntimeError, struct.error) as error:
        raise unusable(path, f"cut short or damaged: {error}") from error


class _Mapped:
    def __init__(self, data: np.ndarray, header: Header, starts: np.ndarray) -> None:
        self._data, self._header, self._starts = data, header, starts
        self._table = _word_table(data, starts, header.words)
        self.labels = [
            data[starts[at] : starts[at + 1] - 10].tobytes().decode().removeprefix(PREFIX)
            for at in range(header.words, header.entries)
        ]
        # Each matrix follows a flag and its two dimensions.
        self._input_at = int(starts[-1]) + 17
        rows, _ = struct.unpack_from("<qq", data.data, self._input_at - 16)
        output_at = self._input_at + 4 * rows * header.dimensions + 17
        output = np.frombuffer(data, np.float32, len(self.labels) * header.dimensions, output_at)
        self._output = output.reshape(len(self.labels), -1).T.copy()

    def __call__(self, texts: pa.Array) -> list[Ranking]:
        lines = (
            pl.Series(texts).str.replace_many(dict.fromkeys("\n\r\t\v\f\0", " "))
            + f" {END_OF_LINE}"
        )
        words = Words.from_lists(lines.str.split(" ").to_arrow())
        vocabulary = pl.Series(words.vocabulary)
        # As in fastText: a label is skipped (0), the end-of-line token has its own vector only (1),
        # and any other word also has those of its character n-grams (2).
        roles = np.where(
            vocabulary.str.starts_with(PREFIX), 0, 2 - (vocabulary == END_OF_LINE).to_numpy()
        )
        header = self._header
        vectors = _text_vectors(
            self._data, self._starts, self._table, self._input_at,
            (header.dimensions, header.words, header.buckets, header.shortest, header.longest),
            *utf8(("<" + vocabulary + ">").to_arrow()), roles, words.ids, words.offsets,
        )  # fmt: skip
        return rankings(softmax(vectors @ self._output), self.labels)


class _Library:
    def __init__(self, path: str) -> None:
        import fasttext

        self._model = fasttext.load_model(path)
        self.labels = [label.removeprefix(PREFIX) for label in self._model.labels]

    def __call__(self, texts: pa.Array) -> list[Ranking]:
        lines = [text.replace("\n", " ") for text in texts.to_pylist()]
        labels, scores = self._model.predict(lines, k=int(1 / LEAST_REPORTED_SCORE))
        return [
            [
                (label.removeprefix(PREFIX), round(min(float(score), 1.0), 4))
                for rank, (label, score) in enumerate(zip(*prediction, strict=True))
                if rank == 0 or score > LEAST_REPORTED_SCORE
            ]
            for prediction in zip(labels, scores, strict=True)
        ]


@kernel
def _entry_starts(data: np.ndarray, at: int, entries: int) -> np.ndarray:
    """An entry is a string, its closing zero, an 8-byte count and a type."""
    starts = np.empty(entries + 1, np.int64)
    for entry in range(entries):
        starts[entry] = at
        while at < len(data) and data[at] != 0:
            at += 1
        at += 10
    starts[entries] = at
    return starts


@kernel
def _fnv(state: int, byte: np.uint8) -> int:
    """fastText's hash, which reads bytes as signed."""
    return int((state ^ (np.int64(np.int8(byte)) & 0xFFFFFFFF)) * 16777619) & 0xFFFFFFFF


@kernel
def _slot(data: np.ndarray, starts: np.ndarray, table: np.ndarray, word: np.ndarray) -> int:
    state = 2166136261
    for byte in word:
        state = _fnv(state, byte)
    slot = state % len(table)
    while table[slot] >= 0:
        if np.array_equal(data[starts[table[slot]] : starts[table[slot] + 1] - 10], word):
            break
        slot = (slot + 1) % len(table)
    return slot


@kernel
def _word_table(data: np.ndarray, starts: np.ndarray, words: int) -> np.ndarray:
    table = np.full(2 * words + 1, -1, np.int32)
    for word in range(words):
        table[_slot(data, starts, table, data[starts[word] : starts[word + 1] - 10])] = word
    return table


@kernel
def _add_row(vector: np.ndarray, data: np.ndarray, at: int) -> None:
    row = data[at : at + 4 * len(vector)].view(np.float32)
    for dimension in range(len(vector)):
        vector[dimension] += row[dimension]


@kernel
def _text_vectors(
    data: np.ndarray, starts: np.ndarray, table: np.ndarray, input_at: int,
    shape: tuple[int, int, int, int, int], marked: np.ndarray, marked_offsets: np.ndarray,
    roles: np.ndarray, ids: np.ndarray, offsets: np.ndarray,
) -> np.ndarray:  # fmt: skip
    dimensions, known_words, buckets, shortest, longest = shape
    # Chain each word's occurrences, so that its vector is made once and never stored.
    last = np.full(len(roles), -1, np.int64)
    earlier = np.empty(len(ids), np.int64)
    text_of = np.empty(len(ids), np.int64)
    for text in range(len(offsets) - 1):
        for at in range(offsets[text], offsets[text + 1]):
            earlier[at], text_of[at] = last[ids[at]], text
            last[ids[at]] = at

    sums = np.zeros((len(offsets) - 1, dimensions), np.float32)
    counts = np.zeros((len(offsets) - 1, 1), np.float32)
    vector = np.empty(dimensions, np.float32)
    for word in range(len(roles)):
        spelling = marked[marked_offsets[word] : marked_offsets[word + 1]]
        vector[:] = 0
        rows = 0
        known = table[_slot(data, starts, table, spelling[1:-1])]
        if known >= 0 and roles[word] > 0:
            _add_row(vector, data, input_at + 4 * dimensions * known)
            rows += 1
        for first in range(len(spelling) if roles[word] == 2 else 0):
            state, end = 2166136261, first
            for size in range(1, longest + 1):
                if end == len(spelling) or spelling[end] & 0xC0 == 0x80:
                    break
                state, end = _fnv(state, spelling[end]), end + 1
                while end < len(spelling) and spelling[end] & 0xC0 == 0x80:
                    state, end = _fnv(state, spelling[end]), end + 1
                if size >= shortest and not (size == 1 and (first == 0 or end == len(spelling))):
                    _add_row(
                        vector, data, input_at + 4 * dimensions * (known_words + state % buckets)
                    )
                    rows += 1
        at = last[word]
        while at >= 0:
            total = sums[text_of[at]]
            for dimension in range(dimensions):
                total[dimension] += vector[dimension]
            counts[text_of[at], 0] += rows
            at = earlier[at]
    return sums / np.maximum(counts, np.float32(1))
