"""The last touches to a kept text. Most texts need none, so each repair looks before it acts.

Arrow does the looking, which leaves Python's lock to other threads.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from io import StringIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs import arrays
from udfs.badness import MAY_BE_SUSPECT, SUSPECT
from udfs.masking import KINDS, MAY_HOLD_ADDRESS, Counts, mask_addresses

_CONTROLS = "[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u206a-\u206f\ufeff\ufff9-\ufffc]"
_MAY_NEED_REPAIR = f"{_CONTROLS}|{MAY_BE_SUSPECT}"
_NEEDS_REPAIR = f"{_CONTROLS}|" + SUSPECT.replace(r"\s", r"[\t-\r\x85\pZ]").replace(
    r"\w", r"[\pL\pM\p{Nd}\p{Nl}\p{Pc}\x{200c}\x{200d}]"
)
_TABLE_RULES = r"(?m:^[ \t]*\|[ \t|]*(?:\n[ \t]*\|[ \t|]*)*$)"
_MAY_CHANGE = f"{_MAY_NEED_REPAIR}|{MAY_HOLD_ADDRESS}|{_TABLE_RULES}"

# From some texts and their rows to what replaces them.
Change = Callable[[pa.Array, list[int]], pa.Array]


def finish(texts: pa.Array) -> pa.Array:
    """Repair encodings, mask addresses, and turn the bare bars of a table into a break."""
    return _finished(texts, defaultdict(Counter))


def finish_documents(
    texts: pa.Array, urls: pa.Array, languages: pa.Array, wider: pa.Array
) -> pa.Array:
    """Return each document's finished text and URL, and how much of each kind was masked."""
    counts: Counts = defaultdict(Counter)
    texts = _finished(texts, counts)
    if wider.true_count:
        import polars as pl

        from udfs.masking.widely import mask_widely

        rows = pl.Series(wider).arg_true()
        changed = mask_widely(pl.Series(texts), pl.Series(urls), pl.Series(languages), rows, counts)
        texts, urls = (each.to_arrow().cast(texts.type) for each in changed)
    tallies = np.zeros((len(KINDS), len(texts)), np.int64)
    for row, found in counts.items():
        tallies[:, row] = [found[kind] for kind in KINDS]
    masked = pa.StructArray.from_arrays(list(map(arrays.of_numbers, tallies)), KINDS)
    return pa.StructArray.from_arrays([texts, urls, masked], ["text", "url", "masked"])


def repair(text: str) -> str:
    """Apply ftfy's repairs of encodings and control characters, and none of its others."""
    import ftfy

    config = ftfy.TextFixerConfig(
        unescape_html=False,
        fix_latin_ligatures=False,
        fix_character_width=False,
        uncurl_quotes=False,
        fix_line_breaks=False,
        normalization=None,
        explain=False,
    )
    return ftfy.fix_text(text, config)


def _finished(texts: pa.Array, counts: Counts) -> pa.Array:
    def change(few: pa.Array, rows: list[int]) -> pa.Array:
        def masked(some: pa.Array, places: list[int]) -> pa.Array:
            pairs = zip(some.to_pylist(), places, strict=True)
            return arrays.of_texts([mask_addresses(text, counts[rows[at]]) for text, at in pairs])

        few = _where(_where(few, _NEEDS_REPAIR, _repaired), MAY_HOLD_ADDRESS, masked)
        return pc.replace_substring_regex(few, _TABLE_RULES, "")

    return _where(texts, _MAY_CHANGE, change)


def _repaired(texts: pa.Array, _: list[int]) -> pa.Array:
    """ftfy repairs each line by itself, and is slow to find that one needs nothing."""
    lines_of = [StringIO(text).readlines() for text in texts.to_pylist()]
    every = arrays.of_texts([line for lines in lines_of for line in lines])
    suspects = every.filter(pc.match_substring_regex(every, _MAY_NEED_REPAIR)).unique()
    fixed = {line: repair(line) for line in suspects.to_pylist()}
    return arrays.of_texts(["".join(map(fixed.get, lines, lines)) for lines in lines_of])


def _where(texts: pa.Array, pattern: str, change: Change) -> pa.Array:
    matches = pc.match_substring_regex(texts, pattern)
    if not matches.true_count:
        return texts
    changed = change(texts.filter(matches), pc.indices_nonzero(matches).to_pylist())
    return pc.replace_with_mask(texts, matches, changed.cast(texts.type))
