"""The last touches to a kept text. Most texts need none, so each repair looks before it acts."""

from collections import Counter, defaultdict

import ftfy
import numpy as np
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
MOST_PASSES = 8

Counts = defaultdict[int, Counter[str]]


def finish(texts: pa.Array) -> pa.Array:
    """Repair encodings, mask addresses, and turn the bare bars of a table into a break."""
    return _finished(texts, defaultdict(Counter)).to_arrow()


def finish_documents(
    texts: pa.Array, urls: pa.Array, languages: pa.Array, wider: pa.Array
) -> pa.Array:
    """Return each document's finished text and URL, and how much of each kind was masked."""
    counts: Counts = defaultdict(Counter)
    series = _finished(texts, counts)
    links = pl.Series(urls)
    rows = pl.Series(wider).arg_true()
    if len(rows):
        series, links = _mask_widely(series, links, pl.Series(languages), rows, counts)
    tallies = np.zeros((len(KINDS), len(series)), np.int64)
    for row, found in counts.items():
        tallies[:, row] = [found[kind] for kind in KINDS]
    masked = pa.StructArray.from_arrays(list(tallies), KINDS)
    return pa.StructArray.from_arrays(
        [series.to_arrow(), links.to_arrow(), masked], ["text", "url", "masked"]
    )


def _finished(texts: pa.Array, counts: Counts) -> pl.Series:
    series = pl.Series(texts)
    suspects = series.str.contains(_MAY_NEED_REPAIR).arg_true()
    series = _put(series, {row: ftfy.fix_text(series[row], _ENCODING_REPAIRS) for row in suspects})
    rows = pl.int_range(len(series), eager=True)
    return _mask_addresses(series, rows, MAY_HOLD_ADDRESS, counts).str.replace_all(_TABLE_RULES, "")


def _mask_addresses(texts: pl.Series, rows: pl.Series, suspect: str, counts: Counts) -> pl.Series:
    rows = rows.filter(texts.gather(rows).str.contains(suspect))
    return _put(texts, {row: mask_addresses(texts[row], counts[row]) for row in rows})


def _mask_widely(
    texts: pl.Series, urls: pl.Series, languages: pl.Series, rows: pl.Series, counts: Counts
) -> tuple[pl.Series, pl.Series]:
    from udfs.masking.digits import RUN
    from udfs.masking.numbers import MAY_MAKE_ADDRESS, mask_numbers
    from udfs.masking.regions import regions_of
    from udfs.masking.urls import MAY_HOLD_DATA, mask_url

    # The library leans on Python's cache of patterns, which holds a few countries' plans.
    rows = rows.gather(languages.gather(rows).arg_sort())
    links = {
        row: mask_url(urls[row], regions_of(languages[row], urls[row]), counts[row])
        for row in rows.filter(urls.gather(rows).str.contains(MAY_HOLD_DATA))
    }
    # A replacement changes what stands next to its neighbours, so a changed text is read again.
    for passes in range(MOST_PASSES):
        runs = texts.gather(rows).str.extract_all(RUN)
        has_runs = runs.list.len() > 0
        changed = {}
        rows = rows.filter(has_runs)
        columns = (column.gather(rows) for column in (texts, languages, urls))
        for row, own, text, language, url in zip(
            rows, runs.filter(has_runs).to_list(), *columns, strict=True
        ):
            regions = regions_of(language, url)
            masked = mask_numbers(text, own, regions, counts[row], again=passes > 0)
            if masked != text:
                changed[row] = masked
        if not changed:
            break
        rows = pl.Series(list(changed))
        texts = _mask_addresses(_put(texts, changed), rows, MAY_MAKE_ADDRESS, counts)
    return texts, _put(urls, links)


def _put(texts: pl.Series, changed: dict[int, str]) -> pl.Series:
    return texts.scatter(list(changed), list(changed.values())) if changed else texts
