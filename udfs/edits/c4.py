"""C4's line edits, and the signals that its document rules read."""

import numpy as np
import polars as pl
import pyarrow as pa

from fineduck.udfs.runtime.characters import TERMINAL_PUNCTUATION
from fineduck.udfs.tokenizers import Tokenizer
from fineduck.udfs.tokenizers.words import offsets_of

LONGEST_WORD = 1000
FEWEST_WORDS = 3

_LINE_BREAK = r"\r\n|[\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]"
_CITATION = r"\[\d*\]|\[edit\]|\[citation needed\]"
_POLICY = "terms of use|privacy policy|cookie policy|uses cookies|use of cookies|use cookies"


def edit_lines(texts: pa.Array, tokenize: Tokenizer) -> pl.DataFrame:
    """Return `edited_text`, `lorem_ipsum_lines`, `curly_bracket_lines` and `sentences`."""
    line, is_read, is_kept = pl.col("line"), pl.col("is_read"), pl.col("is_kept")
    word_lengths = line.str.extract_all(r"\S+").list.eval(pl.element().str.len_chars())
    lines = (
        pl.DataFrame({"line": texts})
        .with_row_index("row")
        .with_columns(line.str.replace_all(_LINE_BREAK, "\n").str.split("\n"))
        .explode("line")
        .with_columns(lengths=word_lengths)
        .select(
            "row",
            line.str.strip_chars().str.replace_all(_CITATION, ""),
            is_read=(pl.col("lengths").list.len() >= FEWEST_WORDS)
            & (pl.col("lengths").list.max() <= LONGEST_WORD),
        )
        .with_columns(has_script=line.str.contains("(?i)javascript"))
        .with_columns(
            is_kept=is_read & ~pl.col("has_script") & ~line.str.contains(f"(?i){_POLICY}"),
            lorem_ipsum_lines=is_read & line.str.contains("(?i)lorem ipsum"),
            curly_bracket_lines=is_read & ~pl.col("has_script") & line.str.contains(r"\{"),
        )
    )
    kept = lines.select(pl.when(is_kept).then(line).otherwise(pl.lit(""))).to_series()
    return (
        lines.with_columns(sentences=_sentences(kept.to_arrow(), tokenize))
        .group_by("row", maintain_order=True)
        .agg(
            pl.col("lorem_ipsum_lines", "curly_bracket_lines", "sentences").sum().cast(pl.Int64),
            edited_text=line.filter(is_kept).str.join("\n").str.strip_chars(),
        )
        .drop("row")
    )


def _sentences(lines: pa.Array, tokenize: Tokenizer) -> np.ndarray:
    """Count as spaCy's sentencizer does: one starts at the first word after a terminal mark."""
    words = tokenize(lines)
    vocabulary = pl.Series(words.vocabulary)
    is_terminal = vocabulary.str.contains(f"^[{TERMINAL_PUNCTUATION}]$").to_numpy()[words.ids]
    is_word = ~vocabulary.str.contains(r"^\p{P}+$").to_numpy()[words.ids]

    places = np.flatnonzero(is_terminal | is_word)
    line_of = np.searchsorted(words.offsets, places, side="right")
    follows_mark = is_terminal[places[:-1]] & is_word[places[1:]] & (np.diff(line_of) == 0)
    starts = np.zeros(len(words.ids), bool)
    starts[places[1:][follows_mark]] = True
    return np.asarray(np.diff(offsets_of(starts)[words.offsets]) + (np.diff(words.offsets) > 0))
