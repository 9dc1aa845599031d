"""IndicNLP's rule, which makes a token of each punctuation mark, applied to a whole batch."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fineduck.udfs.runtime.characters import SPELLING, classes, code_points
from fineduck.udfs.runtime.points import encoded
from fineduck.udfs.tokenizers.rules import LONGEST_CHUNK, ChunkTokenizer


class _Marks(ChunkTokenizer):
    def __init__(self, language: str) -> None:
        from indicnlp.tokenize import indic_tokenize as library

        # IndicNLP keeps 1,200 whole except at the very start of its input.
        super().__init__(lambda chunk: library.trivial_tokenize(f"a {chunk}", language)[1:])
        is_urdu = language == "ur"
        marks = library.triv_tokenizer_urdu_pat if is_urdu else library.triv_tokenizer_indic_pat
        self._is_mark = _table(marks)
        self._stays_in_number = np.array([] if is_urdu else [*map(ord, ",.:/")], np.uint32)

    def _spaced(self, chunks: pa.Array) -> pa.Array:
        points = code_points(chunks)
        values, offsets = points.values, points.offsets
        (marks,) = np.nonzero(self._is_mark.take(values, mode="clip"))
        owners = offsets.searchsorted(marks, side="right") - 1
        # The few chunks that are too long, or whose mark may be part of a word, go to the library.
        needs_library = np.diff(offsets) > LONGEST_CHUNK
        needs_library[owners[classes[values[marks]] & SPELLING > 0]] = True

        around = values.take([marks - 1, marks + 1], mode="clip")
        is_in_number = ((around >= ord("0")) & (around <= ord("9"))).all(axis=0)
        is_in_number &= (offsets[owners] < marks) & (marks + 1 < offsets[owners + 1])
        marks = marks[~(is_in_number & np.isin(values[marks], self._stays_in_number))]
        moved = offsets + 2 * marks.searchsorted(offsets)
        blanked = np.insert(values, np.concatenate([marks, marks + 1]), ord(" "))
        spaced = encoded(blanked, moved[:-1], moved[1:])
        if not needs_library.any():
            return spaced
        return pc.replace_with_mask(
            spaced, needs_library, super()._spaced(chunks.filter(needs_library))
        )


def _table(marks: re.Pattern[str]) -> np.ndarray:
    """Return whether each code point up to U+FFFF is a mark. Higher ones are clipped to that non-mark."""
    plane = np.arange(0x10000, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    table = np.zeros(len(plane), bool)
    table[[ord(mark) for mark in marks.findall(plane)]] = True
    return table


def indicnlp(language: str) -> ChunkTokenizer:
    return _Marks(language)
