"""Counts of lines and paragraphs, computed a column at a time."""

from collections.abc import Sequence

import polars as pl

from udfs.characters import TERMINAL_PUNCTUATION

SHORT_LINE = 30


def _pieces(texts: pl.Series, separator: str) -> pl.DataFrame:
    """Cut each text at the separator, marking the pieces that equal an earlier one."""
    piece = pl.col("piece")
    return (
        texts.str.split(separator)
        .to_frame("piece")
        .with_row_index("row")
        .explode("piece")
        .with_columns(
            length=piece.str.len_chars(),
            is_repeat=~(piece.hash() ^ pl.col("row").hash()).is_first_distinct(),
        )
    )


def _sums(pieces: pl.DataFrame, **columns: pl.Expr) -> pl.DataFrame:
    return pieces.select("row", **columns).group_by("row", maintain_order=True).sum().drop("row")


def line_counts(texts: pl.Series) -> pl.DataFrame:
    line, length, row = pl.col("piece"), pl.col("length"), pl.col("row")
    is_repeat, trimmed, is_filled = pl.col("is_repeat"), pl.col("trimmed"), pl.col("is_filled")
    lines = _pieces(texts, "\n").with_columns(trimmed=line.str.strip_chars())
    lines = lines.with_columns(is_filled=trimmed != "")
    return _sums(
        lines,
        filled=is_filled,
        # Cutting at runs of newlines leaves an empty line only at either end of the text.
        runs=(length > 0) | row.is_first_distinct() | row.is_last_distinct(),
        repeated_runs=is_repeat & (length > 0),
        repeated_run_characters=is_repeat * length,
        repeated_characters=(is_repeat & is_filled) * length,
        punctuated=line.str.contains(f"[{TERMINAL_PUNCTUATION}]$"),
        short=is_filled & (length <= SHORT_LINE),
        bulleted=trimmed.str.starts_with("•") | trimmed.str.starts_with("-"),
        trailing_off=trimmed.str.ends_with("...") | trimmed.str.ends_with("…"),
    )


def paragraph_counts(texts: pl.Series) -> pl.DataFrame:
    texts = texts.str.strip_chars().str.replace_all("\n{3,}", "\n\n")
    return _sums(
        _pieces(texts, "\n\n"),
        filled=pl.col("length") > 0,
        repeated=pl.col("is_repeat"),
        repeated_characters=pl.col("is_repeat") * pl.col("length"),
    )


def without(text: str, hashes: Sequence[int], chosen: Sequence[int] | None) -> str:
    """Return the text less the chosen lines; `hashes` has one for each of its lines."""
    unwanted = set(chosen or ())
    lines = zip(text.split("\n"), hashes, strict=True)
    return "\n".join(line for line, key in lines if key not in unwanted)
