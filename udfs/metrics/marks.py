"""Marks describe each line and sentence of a text. The repairs' models choose cuts from them."""

import numpy as np
import polars as pl
import pyarrow as pa

from fineduck.udfs.edits import wrapping
from fineduck.udfs.metrics.pieces import Pieces
from fineduck.udfs.metrics.pieces import pieces as pieces_of
from fineduck.udfs.metrics.prose import LONGEST_VERSE, Groups, prose_weights

# A line's form, by its first character.
_OPENINGS = {"item": "-–—*•·▪●◦0123456789", "speech": "\"'“”„‘«»「『"}
_FORMS = pa.array(["row", "code", *_OPENINGS, None], pa.large_string())


def marks(texts: pa.Array, pieces: Pieces) -> pl.DataFrame:
    """Return each text's `wrap_marks`, `line_marks` and `sentence_marks`, with positions from 1, as in SQL."""
    if wraps := wrapping.wraps(texts, pieces):
        pieces = pieces_of(wrapping.unwrapped(texts, wraps))
    rows = np.repeat([*wraps], [*map(len, wraps.values())])
    fields = np.array([each for own in wraps.values() for each in own], np.int32).reshape(-1, 3)
    wrap_marks = dict(zip(wrapping.Wrap._fields, fields.T, strict=True))

    lines = Groups(pieces["ends_line"])
    sizes, opening = lines.sum(pieces["size"]), pieces["opening"][lines.first]
    is_form = [
        lines.any(pieces["bars"] > 0),
        lines.any(pieces["is_code"]),
        *(np.isin(opening, [*map(ord, signs)]) for signs in _OPENINGS.values()),
    ]
    is_no_label = lines.any(pieces["ends_sentence"] | pieces["pauses"] | pieces["has_digit"])
    weights = prose_weights(pieces)
    line_marks = {
        "hash": lines.sum(pieces["hash"]),
        "first_character": pieces["start"][lines.first] + 1,
        "last_character": pieces["end"][lines.last],
        "size": sizes,
        "form": _FORMS.take(np.select(is_form, range(len(is_form)), len(is_form))),
        "is_label": ~is_no_label & ~pieces["starts_lower"][lines.first],
        "leads_on": pieces["pauses"][lines.last],
        "ends_sentence": (pieces["ends_sentence"] & ~pieces["trails_off"])[lines.last],
        "prose_size": lines.sum(pieces["size"] * weights).astype(np.int32),
        "bars": lines.sum(pieces["bars"]),
        "opening": opening,
        "has_digit": lines.any(pieces["has_digit"]),
    }
    sentence_marks = {
        "hash": pieces["hash"],
        "first_character": pieces["start"] + 1,
        "last_character": pieces["end"],
        "size": pieces["size"],
        # A verse ends as a sentence does, but its line is short.
        "is_prose": (weights > 0) & lines.spread(sizes >= LONGEST_VERSE),
    }
    return pl.DataFrame(
        {
            "wrap_marks": _listed(wrap_marks, rows, len(texts)),
            "line_marks": _listed(line_marks, pieces["row"][lines.first], len(texts)),
            "sentence_marks": _listed(sentence_marks, pieces["row"], len(texts)),
        }
    )


def _listed(fields: dict[str, np.ndarray], rows: np.ndarray, texts: int) -> pl.Series:
    """Return a list of structs for each text, or null for one that has none."""
    offsets = np.searchsorted(rows, np.arange(texts + 1))
    structs = pa.StructArray.from_arrays([*map(pa.array, fields.values())], list(fields))
    is_empty = pa.array(np.diff(offsets) == 0)
    return pl.Series(pa.LargeListArray.from_arrays(offsets, structs, mask=is_empty))
