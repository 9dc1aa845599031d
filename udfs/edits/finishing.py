"""The last changes to a kept text: encoding repair and masking.

Most texts need none, so Arrow first finds those that may, without holding Python's global lock.
"""

from collections import Counter, defaultdict
from io import StringIO

import ftfy
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fineduck.udfs.edits.mojibake import MAY_BE_SUSPECT, SUSPECT
from fineduck.udfs.masking import KINDS, Counts, passwords, widely
from fineduck.udfs.masking.addresses import MAY_HOLD_ADDRESS, mask_addresses
from fineduck.udfs.runtime.rows import put, rows_where

_CONTROLS = "[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u206a-\u206f\ufeff\ufff9-\ufffc]"
_MAY_NEED_REPAIR = f"{_CONTROLS}|{MAY_BE_SUSPECT}"
_NEEDS_REPAIR = f"{_CONTROLS}|" + SUSPECT.replace(r"\s", r"[\t-\r\x85\pZ]").replace(
    r"\w", r"[\pL\pM\p{Nd}\p{Nl}\p{Pc}\x{200c}\x{200d}]"
)
_TABLE_RULES = r"(?m:^[ \t]*\|[ \t|]*(?:\n[ \t]*\|[ \t|]*)*$)"
_MAY_CHANGE = f"{_MAY_NEED_REPAIR}|{MAY_HOLD_ADDRESS}|{passwords.SIGNS}|{_TABLE_RULES}"


def finish(texts: pa.Array) -> pa.Array:
    """Repair encodings, mask addresses, and remove the lines of a table that hold only bars."""
    return _finished(texts, set(), defaultdict(Counter))


def finish_documents(
    texts: pa.Array, urls: pa.Array, languages: pa.Array, wider: pa.Array
) -> pa.Array:
    """Return each document's finished text and URL, and how much of each kind was masked."""
    counts: Counts = defaultdict(Counter)
    texts = _finished(texts, set(pc.indices_nonzero(wider).to_pylist()), counts)
    if wider.true_count:
        texts = widely.mask_numbers(texts, urls, languages, wider, counts)
        urls = widely.mask_urls(urls, languages, wider, counts)
    tallies = np.zeros((len(KINDS), len(texts)), np.int64)
    for row, found in counts.items():
        tallies[:, row] = [found[kind] for kind in KINDS]
    masked = pa.StructArray.from_arrays(list(map(pa.array, tallies)), KINDS)
    return pa.StructArray.from_arrays([texts, urls, masked], ["text", "url", "masked"])


def repair(text: str) -> str:
    """Apply ftfy's repairs of encodings and control characters, and none of its others."""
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


def mended(texts: pa.Array) -> pa.Array:
    """Return the texts with their encodings and tables repaired, but not yet masked."""
    rows = rows_where(texts, _NEEDS_REPAIR)
    if rows:
        texts = put(
            texts, dict(zip(rows, _repaired([texts[row].as_py() for row in rows]), strict=True))
        )
    return pc.replace_substring_regex(texts, _TABLE_RULES, "")


def _finished(texts: pa.Array, wider_rows: set[int], counts: Counts) -> pa.Array:
    may_change = pc.match_substring_regex(texts, _MAY_CHANGE)
    if not may_change.true_count:
        return texts
    rows, few = pc.indices_nonzero(may_change).to_pylist(), mended(texts.filter(may_change))
    # Passwords go first, or a password and its host would pass for an e-mail address.
    places = [at for at in rows_where(few, passwords.MAY_HOLD_PASSWORD) if rows[at] in wider_rows]
    few = put(
        few, {at: passwords.mask_passwords(few[at].as_py(), counts[rows[at]]) for at in places}
    )
    places = rows_where(few, MAY_HOLD_ADDRESS)
    few = put(few, {at: mask_addresses(few[at].as_py(), counts[rows[at]]) for at in places})
    return pc.replace_with_mask(texts, may_change, few)


def _repaired(texts: list[str]) -> list[str]:
    """ftfy repairs each line by itself, and is slow to find that one needs nothing."""
    lines_of = [StringIO(text).readlines() for text in texts]
    every = pa.array([line for lines in lines_of for line in lines], pa.large_string())
    suspects = every.filter(pc.match_substring_regex(every, _MAY_NEED_REPAIR)).unique()
    fixed = {line: repair(line) for line in suspects.to_pylist()}
    return ["".join(map(fixed.get, lines, lines)) for lines in lines_of]
