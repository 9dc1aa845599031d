"""Metrics of characters, lines and paragraphs, computed a column at a time."""

import polars as pl
import pyarrow as pa

from udfs.characters import TERMINAL_PUNCTUATION

SHORT_LINE = 30


def fraction(part: str | pl.Expr, whole: str) -> pl.Expr:
    """Null where there is nothing to measure, since NaN would exceed every threshold."""
    part = pl.col(part) if isinstance(part, str) else part
    return pl.when(pl.col(whole) > 0).then(part / pl.col(whole))


def line_metrics(texts: pa.Array) -> pl.DataFrame:
    """Return the metrics that need no words, and the counts that others divide by words."""
    frame = pl.DataFrame({"text": texts}).with_row_index("row")
    text = pl.col("text")
    counts = frame.select(
        characters=text.str.len_chars(),
        bytes=text.str.len_bytes(),
        newlines=text.str.count_matches("\n", literal=True),
        hashes=text.str.count_matches("#", literal=True),
        ellipses=text.str.count_matches(r"\.\.\.|…"),
        open_ended=(text != "") & ~text.str.ends_with("\n"),
    )
    counts = pl.concat([counts, _line_counts(frame), _paragraph_counts(frame)], how="horizontal")
    return counts.with_columns(
        all_lines=pl.col("newlines") + pl.col("open_ended"),
        line_characters=pl.col("characters") - pl.col("newlines"),
    ).select(
        "characters",
        "bytes",
        "lines",
        "newlines",
        "hashes",
        "ellipses",
        dup_para_frac=fraction("repeated_paragraphs", "paragraphs"),
        dup_para_char_frac=fraction("repeated_paragraph_characters", "characters"),
        dup_line_frac=pl.when(pl.col("characters") > 0).then(fraction("repeated_runs", "runs")),
        dup_line_char_frac=fraction("repeated_run_characters", "characters"),
        line_punct_ratio=fraction("punctuated_lines", "lines"),
        short_line_ratio=fraction("short_lines", "lines"),
        char_dup_ratio=fraction("repeated_line_characters", "line_characters"),
        bullet_line_ratio=fraction("bullet_lines", "all_lines"),
        ellipsis_line_ratio=fraction("ellipsis_lines", "all_lines"),
    )


def _pieces(frame: pl.DataFrame, text: pl.Expr, separator: str) -> pl.DataFrame:
    """Cut each text at the separator, marking the pieces that equal an earlier one."""
    piece = pl.col("piece")
    return (
        frame.select("row", piece=text.str.split(separator))
        .explode("piece")
        .with_columns(
            length=piece.str.len_chars(),
            is_repeat=~(piece.hash() ^ pl.col("row").hash()).is_first_distinct(),
        )
    )


def _sums(pieces: pl.DataFrame, **columns: pl.Expr) -> pl.DataFrame:
    return pieces.select("row", **columns).group_by("row", maintain_order=True).sum().drop("row")


def _line_counts(frame: pl.DataFrame) -> pl.DataFrame:
    line, length, row = pl.col("piece"), pl.col("length"), pl.col("row")
    is_repeat, trimmed, is_filled = pl.col("is_repeat"), pl.col("trimmed"), pl.col("is_filled")
    lines = _pieces(frame, pl.col("text"), "\n").with_columns(trimmed=line.str.strip_chars())
    lines = lines.with_columns(is_filled=trimmed != "")
    return _sums(
        lines,
        lines=is_filled,
        # Cutting at runs of newlines leaves an empty line only at either end of the text.
        runs=(length > 0) | row.is_first_distinct() | row.is_last_distinct(),
        repeated_runs=is_repeat & (length > 0),
        repeated_run_characters=is_repeat * length,
        repeated_line_characters=(is_repeat & is_filled) * length,
        punctuated_lines=line.str.contains(f"[{TERMINAL_PUNCTUATION}]$"),
        short_lines=is_filled & (length <= SHORT_LINE),
        bullet_lines=trimmed.str.starts_with("•") | trimmed.str.starts_with("-"),
        ellipsis_lines=trimmed.str.ends_with("...") | trimmed.str.ends_with("…"),
    )


def _paragraph_counts(frame: pl.DataFrame) -> pl.DataFrame:
    text = pl.col("text").str.strip_chars().str.replace_all("\n{3,}", "\n\n")
    return _sums(
        _pieces(frame, text, "\n\n"),
        paragraphs=pl.col("length") > 0,
        repeated_paragraphs=pl.col("is_repeat"),
        repeated_paragraph_characters=pl.col("is_repeat") * pl.col("length"),
    )
