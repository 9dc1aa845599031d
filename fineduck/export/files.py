"""Writes some languages' rows to files of bounded size, one file open at a time."""

import gzip
import json
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fineduck import scorers
from fineduck.base import hub
from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, some
from fineduck.base.sql_files import SqlFiles
from fineduck.config.settings import Export
from fineduck.workspace import database, functions, warehouse
from fineduck.workspace.catalog import Shard
from fineduck.workspace.shards import Shards

BATCH_ROWS = 1024
SUFFIXES = {"parquet": ".parquet", "jsonl": ".jsonl.gz"}


@dataclass(frozen=True)
class Part:
    """Some languages' rows in some shards. The files' names start with `number`."""

    languages: list[str]
    shards: list[Shard]
    number: int = 0


def write_part(shards: Shards, part: Part) -> tuple[Path, dict[str, list[str]]]:
    """Return a new scratch folder, and the path below it and the columns of each file."""
    settings, folder = shards.workspace.settings.export, shards.workspace.scratch / uuid.uuid4().hex
    with database.connect(shards.workspace) as connection:
        functions.register(connection, shards.workspace)
        warehouse.attach(connection, shards.only(part.shards), part.languages)
        _require_scores(connection)
        database.set_variables(connection, removed=settings.removed, rehydrate=settings.rehydrate)
        scored = connection.execute("select distinct language, scorer from scores").fetchall()
        shape = _shaper(settings, set(scored))
        batches = connection.sql(SqlFiles(__file__)["rows"]).to_arrow_reader(BATCH_ROWS)
        written = {}
        for name, pieces in groupby(
            _pieces(batches, settings, part.number), key=lambda piece: piece[0]
        ):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            write = _write_parquet if settings.file_format == "parquet" else _write_jsonl
            shaped = (shape(rows) for _, rows in pieces)
            first = next(shaped)
            write(folder / name, first.schema, chain([first], shaped))
            written[name] = first.schema.names
    return folder, written


def _require_scores(connection: database.Connection) -> None:
    for scorer in scorers.registered().values():
        waiting = f"from outcomes where filter_reason = '{scorer.unscored_reason}' order by 1"
        if unscored := connection.execute(f"select language, documents {waiting}").fetchall():
            raise FineduckError(
                f"{scorer.cut} is set, but the score of {counted(sum(row[1] for row in unscored), 'document')} "
                f"in {some(row[0] for row in unscored)} is missing. Run `{scorer.command}`, or turn the cut off."
            )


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
    settings: Export, scored: Collection[tuple[str, str]]
) -> Callable[[pa.RecordBatch], pa.RecordBatch]:
    counter = (
        hub.subword_tokenizer(settings.subword_tokenizer) if settings.subword_tokenizer else None
    )

    def shape(rows: pa.RecordBatch) -> pa.RecordBatch:
        is_removed = rows["filter_reason"][0].is_valid
        language = rows["subset"][0].as_py().removesuffix("_removed")
        for name, scorer in scorers.registered().items():
            if (language, name) not in scored:
                rows = rows.drop_columns(list(scorer.columns()))
        rows = rows.drop_columns(["subset", "split", "weight" if is_removed else "filter_reason"])
        if counter:
            encoded = counter.encode_batch_fast(rows["text"].to_pylist(), add_special_tokens=False)
            rows = rows.append_column(
                "token_count", pa.array(np.fromiter(map(len, encoded), np.int64))
            )
        return rows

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
