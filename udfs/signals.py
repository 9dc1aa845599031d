"""Computes all that is stored about a batch of texts in one language."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import polars as pl
import pyarrow as pa
import xxhash

from fineduck.udfs import tokenizers
from fineduck.udfs.dedup.banding import Banding
from fineduck.udfs.dedup.minhash import minhash_bands, sketches
from fineduck.udfs.dedup.outlines import outline_bands, outlines
from fineduck.udfs.edits import cutting
from fineduck.udfs.edits.editors import EDITORS, MARKS, OUTLINE, PASSAGES, REPAIRS, SKETCH, Editor
from fineduck.udfs.language.foreign import Language
from fineduck.udfs.metrics.batch import Batch
from fineduck.udfs.metrics.definitions import METRICS
from fineduck.udfs.metrics.marks import marks
from fineduck.udfs.tokenizers.vocabulary import distinct_words

# Edits do not change these metrics. The funnel starts from the first two, and the text as extracted
# is what a withheld page must not show.
_AS_EXTRACTED = ("words", "bytes", "adult_score")


@dataclass(frozen=True)
class Measured:
    signals: pl.DataFrame
    vocabulary: pa.Table


def measure(
    texts: pa.Array,
    tokenizer: str,
    banding: Banding,
    editors: Sequence[str] = (),
    extras: Collection[str] = (),
    language: Language | None = None,
    cuts: Sequence[Sequence[cutting.Cut] | None] | None = None,
) -> Measured:
    """Return a row of signals for each text, and the batch's vocabulary.

    `extras` names what else is wanted: on-demand metrics, `SKETCH`, `OUTLINE`, or `MARKS`, from
    which dbt chooses the repairs' cuts. With `cuts`, the texts are measured after those cuts,
    without marks.
    """
    extracted = batch = Batch(texts, tokenizers.load(tokenizer), language=language)
    wanted = {each.name for each in METRICS if not each.on_demand or each.name in extras}
    word_counts: list[pl.Series] = []
    added: list[pl.Series] = []
    if cuts:
        batch, word_counts = _repaired(batch, [own or () for own in cuts])
        edited = batch.text.set(batch.text == extracted.text, None).alias("edited_text")
        added = [edited, *extracted.metrics(_AS_EXTRACTED), _restored(extracted, cuts, editors)]
        if SKETCH in extras:
            added.append(_uncut(extracted, banding, edited.is_not_null()))
    elif MARKS in extras:
        word_counts = [batch.word_count] * len(REPAIRS)
        added = marks(texts, batch.pieces).get_columns()
    signals, counted = batch.metrics(wanted), batch
    if added:
        signals = signals.with_columns(added)

    for editor in map(EDITORS.__getitem__, editors):
        edits = _edits(editor, batch)
        if not edits["edited_text"].equals(batch.text):
            batch = batch.alike(edits["edited_text"].to_arrow())
        again = batch.metrics(wanted if editor.remeasured is None else editor.remeasured)
        signals = signals.with_columns(*edits, *again.drop(_AS_EXTRACTED, strict=False))
        counted = batch if editor.remeasured is None else counted
        word_counts.append(batch.word_count)
    if word_counts:
        signals = signals.with_columns(
            edited_hash=text_hashes(batch.texts),
            edited_bytes=batch.text.str.len_bytes().cast(pl.Int64),
            edited_words=word_counts[-1],
            words_after_edits=pl.concat_list(word_counts),
        )

    columns, vocabulary = distinct_words(counted.words)
    columns |= _signatures(batch, banding, extras)
    return Measured(signals.hstack(pl.DataFrame(columns)), vocabulary)


def _signatures(batch: Batch, banding: Banding, extras: Collection[str]) -> dict[str, pa.Array]:
    found = {"bands": minhash_bands(batch.words, banding)}
    if SKETCH in extras:
        found[SKETCH] = sketches(batch.words)
    if OUTLINE in extras:
        found |= {OUTLINE: outlines(batch.words), "outline_bands": outline_bands(batch.words)}
    return found


def _uncut(batch: Batch, banding: Banding, is_cut: pl.Series) -> pl.Series:
    signed = _signatures(batch, banding, [SKETCH, OUTLINE])
    return pl.select(uncut=pl.when(is_cut).then(pl.DataFrame(signed).to_struct())).to_series()


def _restored(
    batch: Batch, cuts: Sequence[Sequence[cutting.Cut] | None], editors: Sequence[str]
) -> pl.Series:
    """Return the texts that lose a passage as they would be with it, and null for the others."""
    losing = {
        row: cutting.without(batch.text[row], own, REPAIRS.keys() - {PASSAGES})
        for row, own in enumerate(cuts)
        if own and any(cut["repair"] == PASSAGES for cut in own)
    }
    whole = batch.alike(pa.array(losing.values(), pa.large_string()))
    for name in editors if losing else ():
        whole = whole.alike(_edits(EDITORS[name], whole)["edited_text"].to_arrow())
    fields = {"text": whole.text, "words": whole.word_count, "bytes": whole.bytes}
    found = pl.DataFrame(fields | {"hash": text_hashes(whole.texts)}).to_struct("restored")
    places = {row: place for place, row in enumerate(losing)}
    return found.gather(pl.Series([*map(places.get, range(len(cuts)))], dtype=pl.UInt32))


def _repaired(batch: Batch, cuts: Sequence[Sequence[cutting.Cut]]) -> tuple[Batch, list[pl.Series]]:
    """Return the cut texts, and their word counts after each repair in turn."""
    texts, made, counts = batch.text.to_list(), list(REPAIRS), [batch.word_count]

    def cut(rows: Iterable[int], repairs: Collection[str]) -> Batch:
        left = [cutting.without(texts[row], cuts[row], repairs) for row in rows]
        return batch.alike(pa.array(left, pa.large_string()))

    for at, name in enumerate(made[:-1], 1):
        counts.append(counts[-1].clone())
        if rows := [row for row, own in enumerate(cuts) if any(c["repair"] == name for c in own)]:
            counts[-1].scatter(rows, cut(rows, made[:at]).word_count)
    repaired = cut(range(len(texts)), made)
    return repaired, [*counts[1:], repaired.word_count]


def _edits(editor: Editor, batch: Batch) -> pl.DataFrame:
    edited = editor.edit(batch)
    return edited.to_frame("edited_text") if isinstance(edited, pl.Series) else edited


def text_hashes(texts: pa.Array | pa.ChunkedArray) -> pl.Series:
    encoded: Iterable[bytes | None] = texts.cast(pa.large_binary()).to_pylist()
    hashes = [None if text is None else xxhash.xxh3_64_intdigest(text) for text in encoded]
    return pl.Series(hashes, dtype=pl.UInt64)
