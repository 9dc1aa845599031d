"""All that is stored about a batch of texts in one language, from one tokenization."""

from dataclasses import dataclass

import polars as pl
import pyarrow as pa

from udfs import tokenizers
from udfs.banding import Banding
from udfs.c4 import edit_lines
from udfs.metrics import text_metrics
from udfs.minhash import minhash_bands
from udfs.vocabulary import distinct_words

# FineWeb's own rules come after C4, so they see the edited text.
_MEASURED_AFTER_EDITS = (
    "lines",
    "line_punct_ratio",
    "short_line_ratio",
    "char_dup_ratio",
    "list_ratio",
)


@dataclass(frozen=True)
class Measured:
    signals: pl.DataFrame
    vocabulary: pa.Table


def measure(
    texts: pa.Array, tokenizer: str, banding: Banding, edits_text: bool = False
) -> Measured:
    tokenize = tokenizers.load(tokenizer)
    words = tokenize(texts)
    signals = text_metrics(texts, words)
    word_columns, vocabulary = distinct_words(words)

    if edits_text:
        edits = edit_lines(texts, tokenize)
        edited = edits["edited_text"].to_arrow()
        words = tokenize(edited)
        again = text_metrics(edited, words)
        signals = signals.with_columns(
            *edits,
            *again.select(_MEASURED_AFTER_EDITS),
            edited_words=again["words"],
            edited_bytes=again["bytes"],
        )

    lists = pl.DataFrame({"bands": minhash_bands(words, banding), **word_columns})
    return Measured(signals.hstack(lists), vocabulary)
