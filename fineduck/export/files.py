"""Writes some languages' rows to files of bounded size, one file open at a time."""

import gzip
import json
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fineduck import scorers
from fineduck.base import hub
from fineduck.base.sql_files import SqlFiles
from fineduck.config.settings import Export
from fineduck.export import counts, kept_columns, paths, rights
from fineduck.export.column_types import Type
from fineduck.workspace import database, functions, warehouse
from fineduck.workspace.catalog import Shard
from fineduck.workspace.folder import Workspace
from fineduck.workspace.releasing import require_scores
from fineduck.workspace.shards import Shards

BATCH_ROWS = 1024
SUFFIXES = {"parquet": ".parquet", "jsonl": ".jsonl.gz"}
_UNPUBLISHED = ("subset", "split", "extra", "masked", "is_first_copy")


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


def write_part(shards: Shards, part: Part) -> Written:
    workspace = shards.workspace
    settings, written = workspace.settings.export, Written(workspace.scratch / uuid.uuid4().hex)
    with database.connect(workspace) as connection:
        functions.register(connection, workspace)
        warehouse.attach(connection, shards.only(part.shards), part.languages)
        require_scores(connection)
        database.set_variables(
            connection,
            removed=settings.removed,
            rehydrate=settings.rehydrate,
            masked_widely=list(filter(workspace.settings.masks_widely, part.languages)),
        )
        written.types, lacking = _attach_columns(connection, workspace, part.languages)
        shape = _shaper(settings, lacking, written.counts)
        batches = connection.sql(SqlFiles(__file__)["rows"]).to_arrow_reader(BATCH_ROWS)
        for name, pieces in groupby(
            _pieces(batches, settings, part.number), key=lambda piece: piece[0]
        ):
            (written.folder / name).parent.mkdir(parents=True, exist_ok=True)
            write = _write_parquet if settings.file_format == "parquet" else _write_jsonl
            shaped = (shape(rows) for _, rows in pieces)
            first = next(shaped)
            write(written.folder / name, first.schema, chain([first], shaped))
            written.columns[name] = first.schema.names
    return written


def _attach_columns(
    connection: database.Connection, workspace: Workspace, languages: list[str]
) -> tuple[dict[str, Type], dict[str, list[str]]]:
    """Return the types of the kept columns, and the columns that each language goes without."""
    scored = set(connection.execute("select distinct language, scorer from scores").fetchall())
    lacking = {
        language: [
            column
            for name, scorer in scorers.registered().items()
            if (language, name) not in scored
            for column in scorer.columns()
        ]
        for language in languages
    }
    columns, licensed = kept_columns.chosen(workspace), rights.only_open(connection)
    if licensed and kept_columns.LICENCE not in columns:
        columns.append(kept_columns.LICENCE)
        for language in lacking.keys() - licensed:
            lacking[language].append(kept_columns.LICENCE.name)
    is_json = workspace.settings.export.file_format == "jsonl"
    return kept_columns.attach(connection, columns, is_json), lacking


def _pieces(
    batches: Iterable[pa.RecordBatch], settings: Export, part: int
) -> Iterator[tuple[str, pa.RecordBatch]]:
    """Yield runs of rows with the name of the file that each belongs in."""
    limit = settings.file_megabytes * 1e6
    current, number, filled = None, 0, 0
    for batch in batches:
        folders = pc.binary_join_element_wise(batch["subset"], batch["split"], "/").to_pylist()
        names = []
        for folder, size in zip(folders, pc.binary_length(batch["text"]).to_pylist(), strict=True):
            if folder != current:
                current, number, filled = folder, 0, 0
            elif filled + size > limit:
                number, filled = number + 1, 0
            filled += size
            names.append(f"data/{folder}/{part:03}_{number:05}{SUFFIXES[settings.file_format]}")
        start = 0
        for name, run in groupby(names):
            length = len(list(run))
            yield name, batch.slice(start, length)
            start += length


def _shaper(
    settings: Export, lacking: dict[str, list[str]], counted_by_subset: dict[str, Counter[str]]
) -> Callable[[pa.RecordBatch], pa.RecordBatch]:
    """Return a function that counts the rows of one subset, and gives them their published columns."""
    counter = (
        hub.subword_tokenizer(settings.subword_tokenizer) if settings.subword_tokenizer else None
    )

    def shape(rows: pa.RecordBatch) -> pa.RecordBatch:
        subset, extra, tokens = rows["subset"][0].as_py(), rows["extra"], None
        language = subset.removesuffix("_removed")
        if counter:
            encoded = counter.encode_batch_fast(rows["text"].to_pylist(), add_special_tokens=False)
            tokens = pa.array(np.fromiter(map(len, encoded), np.int64))
        counted_by_subset.setdefault(subset, Counter()).update(counts.of_rows(rows, tokens))
        unused = "filter_reason" if subset == language else "weight"
        rows = paths.without_local(rows.drop_columns([*_UNPUBLISHED, unused]))
        if tokens is not None:
            rows = rows.append_column("token_count", tokens)
        if pa.types.is_struct(extra.type):
            for column, values in zip(extra.type, extra.flatten(), strict=True):
                rows = rows.append_column(column.name, values)
        return rows.drop_columns(lacking[language])

    return shape


def _write_parquet(path: Path, schema: pa.Schema, batches: Iterator[pa.RecordBatch]) -> None:
    with pq.ParquetWriter(path, schema, compression="zstd", write_statistics=False) as writer:
        for batch in batches:
            writer.write_batch(batch)


def _write_jsonl(path: Path, schema: pa.Schema, batches: Iterator[pa.RecordBatch]) -> None:
    with gzip.GzipFile(path, "wb", compresslevel=4, mtime=0) as file:
        for batch in batches:
            file.write(
                "".join(
                    json.dumps(row, ensure_ascii=False) + "\n" for row in batch.to_pylist()
                ).encode()
            )
