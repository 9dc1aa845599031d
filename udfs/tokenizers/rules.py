"""Rule-based tokenizers, which treat each whitespace-delimited chunk alone.

So each distinct chunk is cut once, and a chunk of plain letters or digits not at all. Chunks that
differ only in their one word, such as `(maison),` and `(mouton),`, have the same shape (see
`shapes.py`), and each shape is cut once.
"""

import re
from collections.abc import Callable, Iterable

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from fineduck.udfs.runtime.characters import SPELLING_LETTERS
from fineduck.udfs.tokenizers.shapes import Shaper
from fineduck.udfs.tokenizers.words import Words

# spaCy is quadratic in the length of a chunk of symbols, so a longer one is first cut into
# slices of a fixed length.
LONGEST_CHUNK = 400
SLICE = 50
CACHED_CHUNKS = 200_000

LETTER = f"[{SPELLING_LETTERS}]"
# Those of Ethiopic and of runes. Bytes are searched first, since nearly no batch has one.
DIVIDERS = "፡᛫"
_MAY_DIVIDE = re.compile("|".join(DIVIDERS).encode())

# The tokens before a shape's core and after it, with spaces. None where the core itself is cut.
_Around = tuple[str | None, str]


class ChunkTokenizer:
    def __init__(self, split: Callable[[str], Iterable[str]], special: Iterable[str] = ()) -> None:
        """`special` lists the runs of letters that the rules name, such as `cannot`."""
        self._shapes_of = Shaper(special)
        self._split = split
        self._known: dict[str, _Around] = {}

    def __call__(self, texts: pa.Array) -> Words:
        chunks = _divided(Words.between_blanks(texts))
        return chunks.replaced(Words.between_blanks(self._spaced(chunks.vocabulary)))

    def _spaced(self, chunks: pa.Array) -> pa.Array:
        """Return each chunk with a space between its tokens."""
        places, shapes, cores = self._shapes_of(chunks)
        distinct = shapes.dictionary_encode()
        around = self._around(distinct.dictionary.to_pylist())
        before, after = (
            _strings([each[side] for each in around]).take(distinct.indices) for side in (0, 1)
        )
        spaced = pc.binary_join_element_wise(before, cores, after, pa.scalar("", cores.type))

        # Where the rules cut inside a shape's placeholder, the real chunk is cut instead.
        failed = places[spaced.is_null().to_numpy(zero_copy_only=False)]
        again = _strings([cut for cut, _ in self._around(chunks.take(failed).to_pylist())])
        sources = np.arange(len(chunks))
        sources[places] = len(chunks) + np.arange(len(places))
        sources[failed] = len(chunks) + len(places) + np.arange(len(failed))
        return pa.concat_arrays([chunks, spaced, again]).take(sources)

    def _around(self, shapes: list[str]) -> list[_Around]:
        if len(self._known) > CACHED_CHUNKS:
            self._known = {}
        known = self._known
        for shape in shapes:
            if shape in known or len(shape) > LONGEST_CHUNK:
                continue
            cut = " ".join(self._split(shape.replace(" ", "")))
            if " " in shape:
                before, is_whole, after = cut.partition(shape.split(" ")[1])
                known[shape] = (before if is_whole else None, after)
            else:
                known[shape] = (cut, "")
        return [known.get(shape) or (self._cut_in_slices(shape), "") for shape in shapes]

    def _cut_in_slices(self, chunk: str) -> str:
        pieces = [chunk[start : start + SLICE] for start in range(0, len(chunk), SLICE)]
        return " ".join(cut or "" for cut, _ in self._around(pieces))


def _divided(chunks: Words) -> Words:
    """Also cut at the word dividers that some scripts have in place of spaces."""
    if not _MAY_DIVIDE.search(chunks.vocabulary.buffers()[2] or b""):
        return chunks
    spaced = pl.Series(chunks.vocabulary).str.replace_all(rf"\b[{DIVIDERS}]\b", " ")
    return chunks.replaced(Words.between_blanks(spaced.to_arrow()))


def _strings(values: Iterable[str | None]) -> pa.Array:
    return pa.array(values, pa.large_string())
