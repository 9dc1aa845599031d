import polars as pl

from benchmarks import masking as bench
from fineduck.udfs.masking import KINDS


def masked(text="", language="eng_Latn", url=None):
    """Return the text, the URL and the counts, having checked that a second time adds nothing."""
    first = bench.finished(pl.DataFrame({"text": [text], "url": [url], "language": [language]}))
    second = bench.finished(first.with_columns(language=pl.lit(language)))
    row = first.row(0, named=True)
    assert second.row(0) == (row["text"], row["url"], *[0] * len(KINDS))
    return row["text"], row["url"], {kind: row[kind] for kind in KINDS if row[kind]}


def cases(table):
    return [line.strip().split(" ", 1) for line in table.strip().split("\n")]
