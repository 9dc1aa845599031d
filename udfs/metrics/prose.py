"""Sums up a text's pieces, to tell how much of it is prose.

This uses NumPy, since most batches are so small that Polars would spend its time planning queries.
"""

import numpy as np
import polars as pl

from fineduck.udfs.metrics.pieces import COUNTS, Pieces

# A shorter line is a fragment, unless it is a sentence.
FULL_LINE = 40
# A line of this size was wrapped, if the next one starts in lower case.
LEAST_WRAPPED = 30
LONGEST_VERSE = 60
# A longer run of names is a list, whatever ends it.
LONGEST_OF_NAMES = 300


class Groups:
    """Runs of pieces, each ending where `is_last` holds."""

    def __init__(self, is_last: np.ndarray) -> None:
        self.last = np.flatnonzero(is_last)
        self._sizes = np.diff(self.last, prepend=-1)
        self.first = self.last - self._sizes + 1

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.first, dtype=values.dtype)

    def any(self, values: np.ndarray) -> np.ndarray:
        return np.logical_or.reduceat(values, self.first)

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Give each piece its group's value."""
        return np.repeat(values, self._sizes)


def _next(values: np.ndarray, at_end: float) -> np.ndarray:
    return np.append(values, np.array(at_end, values.dtype))[1:]


def _is_running(pieces: Pieces, sentences: Groups, count: dict[str, np.ndarray]) -> np.ndarray:
    """Whether each sentence is running text, and not a title, a list of names or a table's row."""
    words, capitalized, row = count["words"], count["capitalized"], pieces["row"]
    # A sentence of a biography may be mostly names, but it ends with a stop and small words join them.
    joins_names = (
        pieces["ends_sentence"][sentences.last]
        & (words - capitalized > 3)
        & (4 * capitalized <= 3 * words)
        & (3 * count["capitals"] < count["letters"])
        & (count["glued"] == 0)
        & (count["size"] < LONGEST_OF_NAMES)
    )
    # Where all is in capitals they mark no title. Whether that is shouting depends on the language.
    is_all_capitals = np.bincount(row, pieces["capitals"]) > 0.9 * np.bincount(
        row, pieces["letters"]
    )
    is_running = (2 * capitalized < words) | joins_names | is_all_capitals[row[sentences.last]]
    return np.asarray(is_running & (count["bars"] < 2))


def prose_weights(pieces: Pieces) -> np.ndarray:
    """Return how far each piece's sentence counts as prose: 1, a half or 0.

    Running text counts whole if it ends as a sentence does, and half if it is cluttered or merely
    long. A line that ends in an ellipsis is taken for a teaser.
    """
    goes_on = (pieces["row"] == _next(pieces["row"], -1)) & _next(pieces["starts_lower"], False)
    goes_on &= pieces["size"] >= LEAST_WRAPPED
    sentences = Groups(pieces["ends_sentence"] | (pieces["ends_line"] & ~goes_on))
    count = {name: sentences.sum(pieces[name]) for name in COUNTS}
    size, letters, last = count["size"], count["letters"], sentences.last

    is_marked = pieces["ends_sentence"][last] | pieces["pauses"][last]
    # Thai and its neighbours have no full stop, so a long sentence counts as ended.
    is_marked |= sentences.any(pieces["is_unspaced"]) & (size >= LONGEST_VERSE)
    # Several clauses in lower case are a paragraph that only lacks its final stop.
    is_marked |= (
        (size >= 4 * FULL_LINE)
        & (count["commas"] >= 2)
        & (count["commas"] <= size / 30)
        & (10 * count["capitalized"] < count["words"])
        & (letters > 0.72 * size)
    )
    # Menus that lost their spaces, or dates and prices. One capital inside a word is normal in Zulu.
    is_cluttered = count["glued"] >= 2
    is_cluttered |= (5 * count["signs"] > letters) & ~sentences.any(pieces["is_code"])
    weight = np.select(
        [pieces["trails_off"][last] & pieces["ends_line"][last], is_marked & ~is_cluttered],
        [0.0, 1.0],
        0.5 * (is_marked | (size >= FULL_LINE)),
    )
    return sentences.spread(weight * _is_running(pieces, sentences, count))


def totals(pieces: Pieces, texts: int) -> pl.DataFrame:
    """Return each text's `COUNTS`, and its letters in prose, in fragments and before an ellipsis."""
    row, size, letters, prose = (
        pieces["row"],
        pieces["size"],
        pieces["letters"],
        prose_weights(pieces),
    )
    is_line = pieces["ends_line"] & np.roll(pieces["ends_line"], 1)
    opens_text = np.diff(row, prepend=-1) > 0
    # A headline and the line below it have no full stop, so they count as prose if what follows does.
    may_head = is_line & (row == _next(row, -1)) & (size < 3 * FULL_LINE)
    is_subhead = may_head & np.roll(opens_text, 1) & (prose > 0)
    prose = np.where(is_subhead, np.maximum(prose, _next(prose, 0)), prose)
    prose = np.where(may_head & opens_text, np.maximum(prose > 0, _next(prose, 0)), prose)
    parts = {name: pieces[name] for name in COUNTS} | {
        "prose_letters": letters * prose,
        "fragment_letters": letters * (is_line & (size < FULL_LINE) & (prose == 0)),
        "trailing_letters": letters * pieces["trails_off"],
    }
    return pl.DataFrame(
        {name: np.bincount(row, part, texts).astype(part.dtype) for name, part in parts.items()}
    )
