"""How often a text has the words and phrases of a list, in any letter case and script."""

from collections.abc import Iterable

import polars as pl
import pyarrow as pa

# These scripts put no spaces between words, so there an entry matches wherever its characters stand.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Yi}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"


def _spaced(texts: pl.Series) -> pl.Series:
    """With a space on both sides of every word, a match of bytes is one of whole words."""
    return (
        (" " + texts + " ")
        .str.normalize("NFKC")
        .str.to_lowercase()
        .str.replace_all(r"\p{Cf}", "")
        # İ becomes i and a dot, and I is the capital of ı too.
        .str.replace_many({"i\u0307": "i", "ı": "i", "ς": "σ", "ß": "ss"})
        .str.replace_all(rf"[{_UNSPACED}\p{{So}}]", " $0 ")
        .str.replace_all(r"[^\p{L}\p{M}\p{N}\p{So}]+", " ")
    )


def patterns(entries: Iterable[str]) -> list[str]:
    return sorted(set(_spaced(pl.Series(list(entries), dtype=pl.String))) - {" "})


def hits(texts: pa.Array, lists: dict[str, list[str]]) -> pl.DataFrame:
    """Return a column for each list of `patterns`."""
    return (
        _spaced(pl.Series(texts))
        .to_frame("text")
        .select(
            pl.col("text")
            .str.find_many(each, overlapping=True)
            .list.len()
            .cast(pl.Int64)
            .alias(name)
            for name, each in lists.items()
        )
    )
