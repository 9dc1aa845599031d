"""Stores an outside corpus in scratch space, so that it can be sampled like the workspace's documents."""

from collections import Counter
from itertools import count, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from fineduck.base.messages import note, some
from fineduck.extract.plain_texts import texts_at
from fineduck.sources.benchmarks.held_out import is_of
from fineduck.store.database import Connection
from fineduck.udfs.signals import text_hashes

_BATCH_ROWS = 1000
_SCHEMA = pa.schema(
    dict.fromkeys(["text", "id", "url"], pa.large_string())
    | {"position": pa.int64(), "text_hash": pa.uint64(), "characters_hash": pa.uint64()}
)


def write(location: str, language: str, path: Path) -> None:
    texts, positions, labels = texts_at(location, note, language), count(), Counter[str | None]()
    with pq.ParquetWriter(path, _SCHEMA, compression="lz4", use_dictionary=False) as writer:
        while rows := list(islice(texts, _BATCH_ROWS)):
            text, ids, urls, named = zip(*rows, strict=True)
            labels.update(named)
            stored, numbers = pa.array(text, pa.large_string()), list(islice(positions, len(rows)))
            hashes = text_hashes(stored).to_arrow(), list(map(_characters_hash, text))
            writer.write_table(pa.table([stored, ids, urls, numbers, *hashes], schema=_SCHEMA))
    if others := [str(name) for name, _ in labels.most_common() if not is_of(name, language)]:
        note(
            f"Warning: {location} is taken as it is, with the texts that it labels {some(others)}."
        )


def write_own_hashes(connection: Connection, path: Path) -> None:
    """Give the workspace's texts the same hash, by which an outside corpus finds those that it shares."""
    batches = connection.sql(
        "select doc_key::varchar as doc_key, text from documents"
    ).to_arrow_reader(_BATCH_ROWS)
    schema = pa.schema({"doc_key": pa.string(), "characters_hash": pa.uint64()})
    with pq.ParquetWriter(path, schema) as writer:
        for rows in batches:
            hashes = list(map(_characters_hash, rows["text"].to_pylist()))
            writer.write_table(pa.table([rows["doc_key"], hashes], schema=schema))


def _characters_hash(text: str) -> int:
    """Hash how often the text has each byte above the space."""
    counts = np.bincount(np.frombuffer(text.encode(), np.uint8), minlength=256)
    return xxhash.xxh3_64_intdigest(counts[ord(" ") + 1 :].tobytes())
