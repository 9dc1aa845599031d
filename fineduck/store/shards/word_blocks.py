"""How a shard's signals store the documents' words, which as plain hashes would outweigh the text.

Each language of a shard has one block, on its first row. The block lists each word once: a common one
spelled out, which takes half the bytes of a hash, and any other as its hash. A document's words are
numbers: their places in the list, plus the list's length for each earlier document. So the numbers
only rise, and Parquet stores small differences. A block needs nothing outside its row, so reading
takes no join, and no memory that grows with the corpus.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fineduck.store.database import files_query
from fineduck.store.shards import catalog, shard_files, word_views
from fineduck.store.workspace import Workspace

_LISTS = ["word_hashes", "word_counts", "part_hashes"]
_ENCODINGS = {
    "block_spelled.list.element": "DELTA_BYTE_ARRAY",
    "block_words.list.element.list.element": "DELTA_BINARY_PACKED",
    "block_parts.list.element.list.element": "DELTA_BINARY_PACKED",
    "block_counts.list.element.list.element": "BYTE_STREAM_SPLIT",
}


def conformed(tables: Iterable[pa.Table], extra: Mapping[str, pa.DataType] = {}) -> pa.Table:
    """Stack signals that have their documents' words as columns, as measuring gives them."""
    words = shard_files.schema("document_words")
    lists = {name: words.field(name).type for name in _LISTS}
    return shard_files.conformed(tables, "signals", {**lists, **extra})


def write(
    workspace: Workspace, signals: pa.Table, vocabulary: pa.Table, path: Path, made_from: Any
) -> None:
    """Store signals that are grouped by language. `vocabulary` has the words to spell out."""
    schema = shard_files.schema_of(word_views.BLOCK)
    blocks = pa.concat_tables([_nulls(0, schema), *_blocks(signals, vocabulary, schema)])
    stored = signals.drop_columns(_LISTS)
    for field in schema:
        stored = stored.append_column(field, blocks[field.name])
    footer = {catalog.METADATA_KEY: json.dumps(made_from, sort_keys=True)}
    with workspace.ledger.replacing(path, made_from=made_from) as temporary:
        shard_files.write_unrecorded(
            stored.replace_schema_metadata(footer), temporary, 8192, _ENCODINGS
        )


def read(path: Path) -> tuple[pa.Table, pa.Table]:
    """Return the signals and the vocabulary that `write` was given."""
    stored, rows = pq.ParquetFile(path).read(), files_query([path], {})
    with duckdb.connect(config={"threads": 1}) as connection:
        lists = connection.sql(word_views.query("document_words", rows)).to_arrow_table()
        vocabulary = connection.sql(word_views.query("vocabulary", rows)).to_arrow_table()
    signals = stored.drop_columns(list(word_views.BLOCK))
    for field in map(shard_files.schema("document_words").field, _LISTS):
        signals = signals.append_column(field, lists[field.name].cast(field.type))
    return signals, shard_files.conformed([vocabulary], "vocabulary")


def _blocks(signals: pa.Table, vocabulary: pa.Table, schema: pa.Schema) -> Iterator[pa.Table]:
    runs = pc.run_end_encode(signals["language"].combine_chunks())
    spans = pairwise([0, *runs.run_ends.to_pylist()])
    for language, (start, end) in zip(runs.values, spans, strict=True):
        spelled = vocabulary.filter(pc.equal(vocabulary["language"], language)).sort_by("word")
        yield pa.table(_block(signals.slice(start, end - start), spelled)).cast(schema)
        yield _nulls(end - start - 1, schema)


def _nulls(count: int, schema: pa.Schema) -> pa.Table:
    return pa.table([pa.nulls(count, each.type) for each in schema], schema=schema)


def _block(signals: pa.Table, spelled: pa.Table) -> dict[str, pa.Array]:
    words, counts, parts = (signals[name].combine_chunks() for name in _LISTS)
    known = spelled["word_hash"].combine_chunks()
    # Other words are numbered in order of appearance, so a document's new words differ by 1.
    listed = pc.dictionary_encode(pa.concat_arrays([known, words.flatten(), parts.flatten()]))
    ends = np.cumsum([len(known), len(words.flatten())])
    of_known, of_words, of_parts = np.split(listed.indices.to_numpy(), ends)
    _, firsts = np.unique(of_known, return_index=True)
    size = len(listed.dictionary)
    numbers = _numbers(words, of_words, size)
    order = numbers.argsort()
    unhashed = 0 if _is_read_often(signals) else len(firsts)
    return {
        "block_doc_keys": _one_row(signals["doc_key"].combine_chunks()),
        "block_spelled": _one_row(spelled["word"].combine_chunks().take(firsts)),
        "block_unhashed": pa.array([unhashed]),
        "block_hashes": _one_row(listed.dictionary[unhashed:]),
        "block_words": _one_row(_shaped_as(words, numbers[order])),
        "block_counts": _one_row(_shaped_as(words, counts.flatten().to_numpy()[order])),
        "block_parts": _one_row(_shaped_as(parts, np.sort(_numbers(parts, of_parts, size)))),
    }


def _is_read_often(signals: pa.Table) -> bool:
    """A build reads these words many times, so their hashes are stored rather than recomputed."""
    return any(signals[name].null_count < len(signals) for name in ("english_score", "prose_share"))


def _one_row(values: pa.Array) -> pa.Array:
    return pa.LargeListArray.from_arrays([0, len(values)], values)


def _lengths(lists: pa.Array) -> np.ndarray:
    return np.asarray(pc.list_value_length(lists).fill_null(0))


def _numbers(lists: pa.Array, places: np.ndarray, size: int) -> np.ndarray:
    numbers = np.repeat(np.arange(len(lists), dtype=np.int64) * size, _lengths(lists))
    numbers += places
    return numbers


def _shaped_as(lists: pa.Array, values: np.ndarray) -> pa.Array:
    offsets = np.append(0, _lengths(lists).cumsum())
    return pa.LargeListArray.from_arrays(offsets, values, mask=lists.is_null())
