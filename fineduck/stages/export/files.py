"""Writes some languages' rows to files of bounded size. Their bytes depend on their rows alone."""

import gzip
import json
import shutil
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray
from tokenizers import Tokenizer

from fineduck.base import hub
from fineduck.base.workers import Workers
from fineduck.config.settings import Export
from fineduck.stages.export import counts
from fineduck.stages.export.column_types import Type
from fineduck.stages.export.rows import Rows
from fineduck.store import database
from fineduck.store.executor import in_threads
from fineduck.store.outputs import finishing, paths
from fineduck.store.outputs.disk_sort import Piles
from fineduck.store.shards.catalog import Shard
from fineduck.store.shards.listing import Shards

Numbers = NDArray[Any]

# A row group of Parquet, or a member of a gzip file, ends at either.
GROUP_ROWS, GROUP_BYTES = 1024, 16 << 20
PILE_BYTES = (4 << 20, 32 << 20)
SUFFIXES = {"parquet": ".parquet", "jsonl": ".jsonl.gz"}
_SORT_KEYS = ("position", "folder", "place")
_UNPUBLISHED = ("extra", "masked", "is_first_copy", *_SORT_KEYS)
# Columns whose values rarely repeat, so that a dictionary would not compress them.
_DISTINCT = {"text", "id", "url"}


@dataclass(frozen=True)
class Part:
    """Some languages' rows in some shards. The files' names start with `number`."""

    languages: list[str]
    shards: list[Shard]
    number: int = 0


@dataclass
class Written:
    """A new scratch folder. Files are named by their paths below it, and `counts` by subset."""

    folder: Path
    columns: dict[str, list[str]] = field(default_factory=dict)
    types: dict[str, Type] = field(default_factory=dict)
    counts: dict[str, Counter[str]] = field(default_factory=dict)


class File(NamedTuple):
    """Its groups of rows lie between the `cuts`."""

    name: str
    subset: str
    cuts: list[int]


class _Copies:
    """Repeats each row once for each of its `places`, and notes the size of every copy's text."""

    def __init__(self, folder_bytes: list[int]) -> None:
        self._spans = np.array(folder_bytes, np.int64)
        self._offsets = np.cumsum(self._spans) - self._spans
        self._seen: list[tuple[Numbers, Numbers, Numbers]] = []

    def of(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            originals = pc.list_parent_indices(batch["places"]).to_numpy()
            places = batch["places"].flatten().to_numpy()
            folders = batch["folder"].to_numpy()[originals]
            sizes = pc.binary_length(batch["text"]).to_numpy()[originals]
            self._seen.append((folders.astype(np.int32), places.copy(), sizes))
            # A place is a uniform hash, so it predicts how many bytes into the export its row will be.
            within = (places / 2.0**64 * self._spans[folders]).astype(np.int64)
            added = {
                "position": self._offsets[folders] + within,
                "place": places,
                "is_first_copy": np.diff(originals, prepend=-1) > 0,
            }
            # In slices, since all copies of a batch may be many times its size.
            for start in range(0, len(originals), len(batch) or 1):
                own = slice(start, start + len(batch))
                rows = batch.drop_columns("places").take(originals[own])
                for name, values in added.items():
                    rows = rows.append_column(name, pa.array(values[own]))
                yield rows

    def layout(self) -> tuple[Numbers, list[int]]:
        """Return the bytes of text before each sorted row, and the first row of each folder."""
        folders, places, sizes = map(np.concatenate, zip(*self._seen, strict=True))
        filled = np.cumsum(sizes[np.lexsort((places, folders))], dtype=np.int64)
        return np.concatenate([[0], filled]), [0, *np.cumsum(np.bincount(folders)).tolist()]


def write_part(shards: Shards, part: Part) -> Written:
    workspace = shards.workspace
    settings, written = workspace.settings.export, Written(workspace.scratch / uuid.uuid4().hex)
    cores, scratch = Workers(workspace.workers).count, written.folder / "piles"
    scratch.mkdir(parents=True)
    with database.connect(workspace) as connection:
        memory = _shared_memory(connection)
        rows = Rows(
            connection, shards.only(part.shards), part.languages, min(memory, 1 << 31) // 16
        )
        written.types = rows.types
        if not rows.folders:
            return written
        sizes = [size for _, _, size in rows.folders]
        pile_bytes = int(np.clip(min(sum(sizes), memory) // 64, *PILE_BYTES))
        finished = in_threads(partial(_finished, settings.wider_masking), rows.batches(), cores)
        copies, piles = _Copies(sizes), Piles(_SORT_KEYS, pile_bytes, scratch)
        piles.fill(copies.of(finished), range(sum(sizes) + 1), sum(sizes))
    name = settings.subword_tokenizer
    counter = hub.subword_tokenizer(name.location) if name else None

    def write(file: File) -> tuple[File, list[str], Counter[str]]:
        path, found = written.folder / file.name, Counter[str]()
        path.parent.mkdir(parents=True, exist_ok=True)
        language = file.subset.removesuffix("_removed")
        unused = ["filter_reason" if file.subset == language else "weight", *rows.lacking[language]]
        shaped = (
            _shaped(each, counter, found).drop_columns(unused) for each in piles.between(file.cuts)
        )
        schema = (first := next(shaped)).schema
        if settings.file_format == "parquet":
            _write_parquet(path, schema, chain([first], shaped))
        else:
            _write_jsonl(path, chain([first], shaped), cores)
        return file, schema.names, found

    files = list(_files(rows, copies, settings, part.number))
    writers = max(1, min(cores, memory // (8 * pile_bytes)))
    for file, columns, found in in_threads(write, files, writers, ahead=len(files)):
        written.columns[file.name] = columns
        written.counts.setdefault(file.subset, Counter()).update(found)
    shutil.rmtree(scratch)
    return written


def _finished(wider: bool, rows: pa.RecordBatch) -> pa.RecordBatch:
    return finishing.finished(rows, wider, language="label").drop_columns("label")


def _shared_memory(connection: database.Connection) -> int:
    """Return the memory limit in bytes, and leave DuckDB half of it, but at least 500 MB."""
    limit = "select parse_formatted_bytes(current_setting('memory_limit'))"
    ((memory,),) = connection.execute(limit).fetchall()
    connection.execute(f"set memory_limit = '{max(memory // 2, min(memory, 500_000_000))}B'")
    return int(memory)


def _files(rows: Rows, copies: _Copies, settings: Export, part: int) -> Iterator[File]:
    filled, starts = copies.layout()
    limit, suffix = int(settings.file_megabytes * 1e6), SUFFIXES[settings.file_format]
    for (subset, split, _), (first, last) in zip(rows.folders, pairwise(starts), strict=True):
        for number, (start, stop) in enumerate(pairwise(_cuts(filled, first, last, limit, last))):
            name = f"data/{subset}/{split}/{part:03}_{number:05}{suffix}"
            yield File(name, subset, _cuts(filled, start, stop, GROUP_BYTES, GROUP_ROWS))


def _cuts(filled: Numbers, start: int, stop: int, most_bytes: int, most_rows: int) -> list[int]:
    """Cut into runs of at least one row. `filled` has the bytes before each row."""
    cuts = [start]
    while (last := cuts[-1]) < stop:
        fitting = int(np.searchsorted(filled, int(filled[last]) + most_bytes, "right")) - 1
        cuts.append(min(max(fitting, last + 1), last + most_rows, stop))
    return cuts


def _shaped(rows: pa.RecordBatch, counter: Tokenizer | None, found: Counter[str]) -> pa.RecordBatch:
    """Add the rows' counts to `found`, and give the rows their published columns."""
    extra, tokens = rows["extra"], None
    if counter:
        encoded = counter.encode_batch_fast(rows["text"].to_pylist(), add_special_tokens=False)
        tokens = pa.array(map(len, encoded), pa.int64())
    found.update(counts.of_rows(rows, tokens))
    rows = paths.without_local(rows.drop_columns(_UNPUBLISHED))
    if tokens is not None:
        rows = rows.append_column("token_count", tokens)
    if pa.types.is_struct(extra.type):
        for column, values in zip(extra.type, extra.flatten(), strict=True):
            rows = rows.append_column(column.name, values)
    return rows


def _write_parquet(path: Path, schema: pa.Schema, batches: Iterator[pa.RecordBatch]) -> None:
    repeating = [name for name in schema.names if name not in _DISTINCT]
    with pq.ParquetWriter(
        path, schema, compression="zstd", use_dictionary=repeating, write_statistics=False
    ) as writer:
        for batch in batches:
            writer.write_batch(batch)


def _write_jsonl(path: Path, batches: Iterator[pa.RecordBatch], threads: int) -> None:
    def member(batch: pa.RecordBatch) -> bytes:
        lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in batch.to_pylist())
        return gzip.compress("".join(lines).encode(), compresslevel=4, mtime=0)

    with path.open("wb") as file:
        file.writelines(in_threads(member, batches, threads))
