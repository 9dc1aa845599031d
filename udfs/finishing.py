"""The last touches to a kept text. Most texts need none, so each repair looks before it acts."""

from collections import Counter, defaultdict
from collections.abc import Callable

import ftfy
import polars as pl
import pyarrow as pa

from udfs.masking import KINDS, MAY_HOLD_ADDRESS, mask_addresses
from udfs.mojibake import SUSPECT

_ENCODING_REPAIRS = ftfy.TextFixerConfig(
    unescape_html=False,
    fix_latin_ligatures=False,
    fix_character_width=False,
    uncurl_quotes=False,
    fix_line_breaks=False,
    normalization=None,
    explain=False,
)
_CONTROLS = r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u206a-\u206f\ufeff\ufff9-\ufffc]"
_MAY_NEED_REPAIR = f"{_CONTROLS}|{SUSPECT}"
_TABLE_RULES = r"(?m)^[ \t]*\|[ \t|]*(?:\n[ \t]*\|[ \t|]*)*$"


def finish(texts: pa.Array) -> pa.Array:
    """Repair encodings, mask addresses, and turn the bare bars of a table into a break."""
    series = _apply(pl.Series(texts), _MAY_NEED_REPAIR, _repair_encoding)
    series = _apply(series, MAY_HOLD_ADDRESS, mask_addresses)
    return series.str.replace_all(_TABLE_RULES, "").to_arrow()


def finish_documents(
    texts: pa.Array, urls: pa.Array, languages: pa.Array, wider: pa.Array
) -> pa.Array:
    """Return each document's finished text and URL, and how much of each kind was masked."""
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    series = _apply(pl.Series(texts), _MAY_NEED_REPAIR, _repair_encoding)
    places = series.str.contains(MAY_HOLD_ADDRESS).arg_true()
    masked = [mask_addresses(series[row], counts[row]) for row in places]
    series = series.scatter(places, pl.Series(masked, dtype=pl.String))
    tallies = [
        pa.array([counts[row][kind] for row in range(len(texts))], pa.int64()) for kind in KINDS
    ]
    return pa.StructArray.from_arrays(
        [
            series.str.replace_all(_TABLE_RULES, "").to_arrow(),
            urls,
            pa.StructArray.from_arrays(tallies, KINDS),
        ],
        ["text", "url", "masked"],
    )


def _repair_encoding(text: str) -> str:
    return ftfy.fix_text(text, _ENCODING_REPAIRS)


def _apply(texts: pl.Series, suspect: str, repair: Callable[[str], str]) -> pl.Series:
    places = texts.str.contains(suspect).arg_true()
    repaired = pl.Series([repair(text) for text in texts.gather(places)], dtype=pl.String)
    return texts.scatter(places, repaired)
