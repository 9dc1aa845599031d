"""All that is stored about a batch of texts in one language."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import polars as pl
import pyarrow as pa
import xxhash

from udfs import tokenizers
from udfs.banding import Banding
from udfs.batch import Batch
from udfs.editors import EDITORS, Editor
from udfs.minhash import minhash_bands
from udfs.vocabulary import distinct_words

# The funnel starts from these, so they stay those of the text as extracted.
_AS_EXTRACTED = ("words", "bytes")


@dataclass(frozen=True)
class Measured:
    signals: pl.DataFrame
    vocabulary: pa.Table


def measure(
    texts: pa.Array,
    tokenizer: str,
    banding: Banding,
    editors: Sequence[str] = (),
    chosen: Mapping[str, pa.Array] = {},
) -> Measured:
    """`chosen` has, for an editor with a chooser, the hashes of each text's chosen lines."""
    batch = Batch(texts, tokenizers.load(tokenizer))
    signals, counted = batch.metrics(), batch
    if any(EDITORS[name].chooser for name in editors):
        signals = signals.with_columns(line_hashes=batch.line_hashes)

    word_counts = []
    for editor in map(EDITORS.__getitem__, editors):
        edits = _edits(editor, Batch(batch.texts, batch.tokenize, chosen.get(editor.name)))
        if not edits["edited_text"].equals(batch.text):
            batch = Batch(edits["edited_text"].to_arrow(), batch.tokenize)
        again = batch.metrics(editor.remeasured).drop(_AS_EXTRACTED, strict=False)
        signals = signals.with_columns(*edits, *again)
        counted = batch if editor.remeasured is None else counted
        word_counts.append(batch.word_count)
    if editors:
        signals = signals.with_columns(
            edited_hash=text_hashes(batch.texts),
            edited_bytes=batch.text.str.len_bytes().cast(pl.Int64),
            edited_words=word_counts[-1],
            words_after_edits=pl.concat_list(word_counts),
        )

    word_columns, vocabulary = distinct_words(counted.words)
    lists = pl.DataFrame({"bands": minhash_bands(batch.words, banding), **word_columns})
    return Measured(signals.hstack(lists), vocabulary)


def _edits(editor: Editor, batch: Batch) -> pl.DataFrame:
    edited = editor.edit(batch)
    return edited.to_frame("edited_text") if isinstance(edited, pl.Series) else edited


def text_hashes(texts: pa.Array | pa.ChunkedArray) -> pl.Series:
    encoded: Iterable[bytes | None] = texts.cast(pa.large_binary()).to_pylist()
    hashes = [None if text is None else xxhash.xxh3_64_intdigest(text) for text in encoded]
    return pl.Series(hashes, dtype=pl.UInt64)
