"""Writes shards as Parquet and as Megatron's token files, in one pass."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fineduck.base import storage, token_files
from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note, progress
from fineduck.base.workers import Workers
from fineduck.stages.mix import card, encoding
from fineduck.stages.mix.counting import SQL
from fineduck.stages.mix.encoding import Encoder
from fineduck.stages.mix.folder import Folder
from fineduck.stages.mix.results import Mix
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.outputs import budgets, texts
from fineduck.udfs.tokenizers.subwords import Subwords

# The size of a worker's job, and of a row group.
BATCH_TOKENS = 200_000
SCHEMA = pa.schema(
    dict.fromkeys(["text", "id", "url", "language", "doc_key"], pa.string())
    | {"token_count": pa.int64(), "is_cut": pa.bool_()}
)


class MiscountedError(FineduckError):
    """A text's tokens differ from its cached count."""


def write(
    connection: Connection,
    workers: Workers,
    encoder: Encoder,
    words: Subwords,
    made_from: str,
    planned: Mix,
    folder: Folder,
) -> None:
    """Write the shards of `int_mix_rows` that the folder lacks, and its small files."""
    budgets.materialize(connection, "int_mix_rows")
    found = connection.execute(SQL["shards"]).fetchall()
    shards, kind = {shard: tokens for shard, tokens, _ in found}, token_files.type_for(words.size)
    about = asdict(planned) | {"token_type": np.dtype(kind).name}
    del about["location"]
    small = card.small_files(planned, words, kind, shards)
    with folder.writing(storage.fingerprint(made_from, found), about, shards, small) as missing:
        if not missing:
            note("The mix is up to date.")
            return
        done = len(shards) - len(missing)
        others = f"; {done:,} are there already" if done else ""
        note(f"Writing {counted(len(missing), 'shard')}{others}.")
        wanted = {shard: shards[shard] for shard in missing}
        _write_shards(connection, workers, encoder, kind, folder, wanted)


def _write_shards(
    connection: Connection,
    workers: Workers,
    encoder: Encoder,
    kind: str,
    folder: Folder,
    shards: Mapping[str, int],
) -> None:
    database.set_variables(connection, shards=shards)
    wanted = "select *, true as is_edited from int_mix_rows where shard in (select unnest(getvariable('shards')))"
    total = sum(shards.values())
    with progress("Writing the mix", total) as report:
        likely_bytes, scratch = budgets.BYTES_PER_TOKEN * total, folder.workspace.scratch
        ordered = texts.in_order(connection, wanted, likely_bytes, scratch)
        jobs = ((str(shard), rows) for (shard, _), rows in texts.runs(ordered, "shard", "batch"))
        done = 0
        encoded = encoding.mapped(workers, encoder.tokens, jobs)
        for shard, parts in groupby(encoded, key=lambda part: part[0]):
            _write_shard(folder, shard, kind, (rows for _, rows in parts))
            report(done := done + shards[shard])


def _write_shard(folder: Folder, shard: str, kind: str, parts: Iterable[pa.Table]) -> None:
    documents = tokens = 0
    with (
        storage.replacing(folder.path / "parquet" / f"{shard}.parquet") as temporary,
        pq.ParquetWriter(temporary, SCHEMA, compression="zstd", write_statistics=False) as writer,
        token_files.writing(folder.path / "megatron" / shard, kind) as append,
    ):
        for rows in parts:
            counts = pc.list_value_length(rows["ids"])
            is_cut = pc.less(rows["token_count"], rows["tokens"])
            if not pc.all(pc.or_(is_cut, pc.equal(counts, rows["tokens"]))).as_py():
                raise MiscountedError(
                    "texts are finished or tokenized otherwise than when they were counted, as "
                    "after an upgrade. Those counts are dropped: run the same command again."
                )
            columns = [*rows.select(SCHEMA.names[:-2]).columns, counts, is_cut]
            writer.write_table(pa.table(columns, SCHEMA.names).cast(SCHEMA))
            for ids in rows["ids"]:
                append(ids.values.to_numpy())
            documents, tokens = documents + len(rows), tokens + pc.sum(counts).as_py()
    folder.record(shard, documents, tokens)
