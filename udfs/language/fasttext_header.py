"""Reads and checks the header of a fastText model file, without loading the model."""

import struct
from typing import NamedTuple

from fineduck.udfs import ModelError

_LAYOUT = struct.Struct("<14id3i2q")
HEADER_BYTES = _LAYOUT.size
SOFTMAX = 3
_MAGIC = 793712314
_SUPERVISED = 3


class Header(NamedTuple):
    dimensions: int
    word_ngrams: int
    loss: int
    buckets: int
    shortest: int
    longest: int
    entries: int
    words: int
    pruned: int


def unusable(path: str, problem: str) -> ModelError:
    return ModelError(
        f"{path} is no fastText classifier ({problem}). "
        "Give --lid a supervised .bin or .ftz file, or builtin, glotlid or input."
    )


def read_header(path: str) -> Header:
    with open(path, "rb") as file:
        fields = _LAYOUT.unpack(file.read(HEADER_BYTES).ljust(HEADER_BYTES, b"\0"))
        size = file.seek(0, 2)
    magic, version, dimensions, _, _, _, _, word_ngrams, loss, model, buckets, shortest, longest = (
        fields[:13]
    )
    entries, words, _, _, pruned = fields[15:]
    if magic != _MAGIC:
        raise unusable(path, "it does not start like one")
    if model != _SUPERVISED:
        raise unusable(path, "it holds word vectors")
    # Even quantized, each word and bucket takes a byte.
    if size < 10 * entries + words + (buckets if pruned < 0 else 0):
        raise unusable(path, "it is cut short")
    longest = longest if version > 11 else 0
    return Header(dimensions, word_ngrams, loss, buckets, shortest, longest, entries, words, pruned)
