"""The wider masking of many documents: numbers in their texts, and personal data in their URLs."""

import polars as pl

from udfs.masking import Counts, mask_addresses
from udfs.masking.digits import RUN
from udfs.masking.numbers import MAY_MAKE_ADDRESS, mask_numbers
from udfs.masking.regions import regions_of
from udfs.masking.urls import MAY_HOLD_DATA, mask_url

MOST_PASSES = 8


def mask_widely(
    texts: pl.Series, urls: pl.Series, languages: pl.Series, rows: pl.Series, counts: Counts
) -> tuple[pl.Series, pl.Series]:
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
        texts = _put(texts, changed)
        suspects = rows.filter(texts.gather(rows).str.contains(MAY_MAKE_ADDRESS))
        texts = _put(texts, {row: mask_addresses(texts[row], counts[row]) for row in suspects})
    return texts, _put(urls, links)


def _put(texts: pl.Series, changed: dict[int, str]) -> pl.Series:
    return texts.scatter(list(changed), list(changed.values())) if changed else texts
