"""Writes some languages' rows to files of bounded size. Their bytes depend on their rows alone."""

import gzip
import json
import shutil
import uuid
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fineduck.base import hub
from fineduck.base.workers import Workers
from fineduck.config.settings import Export
from fineduck.stages.export import counts
from fineduck.stages.export.column_types import Type
from fineduck.stages.export.piles import Numbers, Piles
from fineduck.stages.export.rows import Rows
from fineduck.store import database
from fineduck.store.executor import in_threads
from fineduck.store.outputs import paths, published
from fineduck.store.shards.catalog import Shard
from fineduck.store.shards.listing import Shards
from fineduck.udfs.runtime import arrays

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# A row group of Parquet, or a member of a gzip file, ends at either.
GROUP_ROWS, GROUP_BYTES = 1024, 16 << 20
PILE_BYTES = (4 << 20, 32 << 20)
SUFFIXES = {"parquet": ".parquet", "jsonl": ".jsonl.gz"}
_UNPUBLISHED = ("extra", "masked", "is_first_copy")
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
        piles = Piles(finished, sizes, pile_bytes, scratch)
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

    files = list(_files(rows, piles, settings, part.number))
    writers = max(1, min(cores, memory // (8 * pile_bytes)))
    for file, columns, found in in_threads(write, files, writers, ahead=len(files)):
        written.columns[file.name] = columns
        written.counts.setdefault(file.subset, Counter()).update(found)
    shutil.rmtree(scratch)
    return written


def _finished(wider: bool, rows: pa.RecordBatch) -> pa.RecordBatch:
    return published.finished(rows, wider, language="label").drop_columns("label")


def _shared_memory(connection: database.Connection) -> int:
    """Return the limit in bytes. Of a limit that leaves room for that, DuckDB keeps only half."""
    limit = "select parse_formatted_bytes(current_setting('memory_limit'))"
    ((memory,),) = connection.execute(limit).fetchall()
    connection.execute(f"set memory_limit = '{max(memory // 2, min(memory, 500_000_000))}B'")
    return int(memory)


def _files(rows: Rows, piles: Piles, settings: Export, part: int) -> Iterator[File]:
    filled = np.concatenate([[0], np.cumsum(piles.sizes, dtype=np.int64)])
    limit, suffix = int(settings.file_megabytes * 1e6), SUFFIXES[settings.file_format]
    for (subset, split, _), (first, last) in zip(rows.folders, pairwise(piles.starts), strict=True):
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


def _shaped(
    rows: pa.RecordBatch, counter: "Tokenizer | None", found: Counter[str]
) -> pa.RecordBatch:
    """Add the rows to what was `found`, and give them their published columns."""
    extra, tokens = rows["extra"], None
    if counter:
        encoded = counter.encode_batch_fast(rows["text"].to_pylist(), add_special_tokens=False)
        tokens = arrays.of_numbers(np.fromiter(map(len, encoded), np.int64))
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
