"""The repairs: their models choose cuts, and the documents whose cuts have changed are measured again.

The models are views, run here before dbt starts, so that a build still takes one invocation.
"""

import shutil
import uuid
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fineduck.base import storage
from fineduck.base.messages import counted, note, progress
from fineduck.base.sql_files import SqlFiles
from fineduck.base.workers import Workers
from fineduck.extract.html.extractors import Facts
from fineduck.sources import all as sources
from fineduck.sources import stamps
from fineduck.stages.ingest.measure import measuring
from fineduck.stages.ingest.measure.measure_plan import Plan
from fineduck.store import database
from fineduck.store.executor import Executor, Share, balanced
from fineduck.store.queries import rerun
from fineduck.store.shards import identification, lessons, word_blocks
from fineduck.store.shards.catalog import Shard
from fineduck.store.shards.listing import Shards
from fineduck.store.shards.method import Method
from fineduck.udfs.edits.editors import REPAIRS

SQL = SqlFiles(__file__)
# No cut changes these columns of the signals.
_UNCUT = {
    *("doc_key", "id", "url", "date", "dump", *Facts._fields),
    *("language", "language_score", "top_langs", "script", "english_score", "text_hash"),
    *("wrap_marks", "line_marks", "sentence_marks"),
}
# A shard, and the files with the row numbers and new cuts of some of its signals.
Change = tuple[Shard, list[Path]]


def repair(method: Method, executor: Executor) -> None:
    """Bring every language's cuts up to date."""
    workspace, shards = method.workspace, Shards(method.workspace)
    if not (outdated := stamps.cuts_outdated(shards)):
        return
    stamps.record(workspace, {language: {} for language in outdated}, stamps.CUTS)
    groups = balanced(shards.sizes(outdated), executor.jobs.slots("machine"))
    sized: list[tuple[Share, list[str]]] = [("machine", group) for group in groups]
    folders = executor.jobs.map(_choose, shards, sized)
    changes = [
        (shard, files)
        for shard in shards.holding(outdated)
        if (files := [path for each in folders for path in each.glob(f"shard={shard.name}/*")])
    ]
    if changes:
        count = sum(pq.read_metadata(path).num_rows for _, files in changes for path in files)
        note(f"Repairing {counted(count, 'document')}.")
        executor.spread(partial(_apply, method), changes)
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
    stamps.record(workspace, stamps.cuts_wanted(Shards(workspace), outdated), stamps.CUTS)


def _choose(shards: Shards, languages: list[str]) -> Path:
    """Run the repairs' models, and write the cuts that have changed to a subfolder per shard."""
    workspace = shards.workspace
    folder = workspace.scratch / uuid.uuid4().hex
    paths = (shard.file(workspace, "signals") for shard in shards.holding(languages))
    with database.connect(workspace) as connection:
        sources.attach(connection, shards, languages)
        rerun.rerun(connection, workspace, None, *(each.model for each in REPAIRS.values()))
        chosen = (
            f"select *, '{name}' as repair from {each.model}" for name, each in REPAIRS.items()
        )
        stored = (
            f"from read_parquet([{', '.join(map(database.glob_literal, paths))}], "
            "filename = true, file_row_number = true, hive_partitioning = false)"
        )
        database.create_views(connection, {"chosen": " union all ".join(chosen), "stored": stored})
        database.set_variables(connection, languages=languages)
        connection.execute(
            f"copy ({SQL['changed_cuts']}) to {database.literal(folder)} "
            "(format parquet, partition_by (shard))"
        )
    return folder


def _apply(method: Method, changes: Sequence[Change], workers: Workers) -> None:
    model = identification.Model(lessons=lessons.of(method.workspace))
    work = Plan.of(method, model, is_reference=False).measure_cut
    jobs = (job for change in changes for job in _jobs(method, *change))
    with progress("Repairing", len(changes)) as report:
        done, results = 0.0, []
        for (shard, changed, share, is_last), parts in workers.map(
            work, partial(work, has_crashed=True), jobs
        ):
            results += parts
            report(done := done + share)
            if is_last:
                _write(method, shard, changed, results)
                results = []


def _jobs(
    method: Method, shard: Shard, files: list[Path]
) -> Iterator[tuple[tuple[Shard, pa.Table, float, bool], pa.Table]]:
    file = partial(shard.file, method.workspace)
    changed = pa.concat_tables(pq.ParquetFile(path).read(["row", "cuts"]) for path in files)
    changed = changed.sort_by("row")
    stored = pq.ParquetFile(file("signals")).read(["doc_key", "language"]).take(changed["row"])
    documents = pq.ParquetFile(file("documents")).read(["doc_key", "text"])
    own, every = (each["doc_key"].cast(pa.binary(16)) for each in (stored, documents))
    places = pc.index_in(own, every)
    work = changed.append_column("language", stored["language"])
    work = work.append_column("text", documents["text"].take(places))
    for share, is_last, batch in measuring.batches(work):
        yield (shard, changed, share, is_last), batch


def _write(method: Method, shard: Shard, changed: pa.Table, results: list[pa.Table]) -> None:
    path = shard.file(method.workspace, "signals")
    signals, vocabulary = word_blocks.read(path)
    new = word_blocks.conformed(results, extra={"row": pa.int64()}).sort_by("row")
    new = new.drop_columns("cuts").append_column("cuts", changed["cuts"].cast(new["cuts"].type))
    order = np.arange(len(signals))
    order[new["row"].to_numpy()] = len(signals) + np.arange(len(new))
    for at, field in enumerate(signals.schema):
        if field.name not in _UNCUT:
            both = [*signals[at].chunks, *new[field.name].cast(field.type).chunks]
            signals = signals.set_column(at, field, pa.chunked_array(both).take(order))

    cut = signals.select(["language", "cuts"]).append_column("row", pa.arange(0, len(signals)))
    cut = cut.filter(pc.is_valid(cut["cuts"]))
    cuts = {
        label: storage.fingerprint(cut.filter(pc.field("language") == label).to_pylist())
        for label in cut["language"].unique().to_pylist()
    }
    measurement = {**(shard.measurement(method.workspace) or {}), "cuts": cuts}
    word_blocks.write(method.workspace, signals, vocabulary, path, measurement)
