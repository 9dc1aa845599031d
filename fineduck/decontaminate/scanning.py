"""Reads each shard's texts against the benchmarks, once for each version of them."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fineduck import languages, storage
from fineduck.decontaminate import store
from fineduck.decontaminate.items import BATCH, Item, index_of, read_items
from fineduck.ingest import catalog, identification
from fineduck.messages import counted, note, progress
from fineduck.workers import Workers
from fineduck.workspace import Workspace
from udfs.overlap import Index
from udfs.scripts import scripts_of

BATCH_ROWS = 256


def compiled(workspace: Workspace) -> Path | None:
    """Return the benchmarks' folder with their index in it, and fail if one cannot be read."""
    folder = store.folder(workspace)
    if folder is None or (folder / store.SUMMARY).exists():
        return folder
    named = store.benchmark_files(workspace).items()
    items = [item for name, path in named for item in read_items(name, path)]
    index, is_long = index_of(items, workspace.settings.overlap_words)
    with storage.replacing(folder / store.INDEX) as temporary, temporary.open("wb") as file:
        np.savez(file, words=index.words, hashes=index.hashes, items=index.items)
    names = {"benchmark": [item.benchmark for item in items], "item": [item.name for item in items]}
    with storage.replacing(folder / store.ITEMS) as temporary:
        pq.write_table(pa.table(names), temporary)

    groups = list(zip(names["benchmark"], _languages(items), strict=True))
    long = Counter(group for group, counts in zip(groups, is_long, strict=True) if counts)
    rows = [(*group, count, long[group]) for group, count in sorted(Counter(groups).items())]
    storage.write_json(folder / store.SUMMARY, {"rows": rows})
    return folder


def _languages(items: Sequence[Item]) -> Iterator[str]:
    """An item's language serves the warnings alone, so the built-in identifier will do."""
    for start in range(0, len(items), BATCH):
        batch = items[start : start + BATCH]
        texts = pa.array([max(item.texts, key=len, default="")[:1000] for item in batch])
        scripts = scripts_of(texts)
        guesses = identification.identify("builtin", texts, scripts)
        for item, script, guess in zip(batch, scripts, guesses, strict=True):
            yield (item.language and languages.label_of(item.language, script)) or guess.language


def scan(workspace: Workspace, workers: int | None) -> None:
    """Store the overlaps of each shard that has none yet. The caller holds the lock."""
    folder = compiled(workspace)
    if folder is None:
        return
    for other in set(folder.parent.iterdir()) - {folder}:
        shutil.rmtree(other)
    paths = [
        shard.file(workspace, "documents") for shard in catalog.live_shards(workspace, "crawl")
    ]
    if not (paths := [path for path in paths if not (folder / path.name).exists()]):
        return
    note(f"Looking for benchmark items in {counted(len(paths), 'shard')}.")
    work = partial(_scan_shards, folder)
    with Workers(workers) as pool, progress("Looking for benchmark items", len(paths)) as report:
        if min(pool.count, len(paths)) == 1:
            finished: Iterator[object] = (work([path]) for path in paths)
        else:
            finished = pool.map(work, work, ((path, [path]) for path in paths))
        for done, _ in enumerate(finished, 1):
            report(done)


@lru_cache(1)
def _load(folder: Path) -> tuple[Index, pa.Table]:
    with np.load(folder / store.INDEX) as stored:
        index = Index.of(int(stored["words"]), stored["hashes"], stored["items"])
    return index, pq.ParquetFile(folder / store.ITEMS).read()


def _scan_shards(folder: Path, paths: Sequence[Path]) -> None:
    index, items = _load(folder)
    for path in paths:
        documents = pq.ParquetFile(path)
        schema = pa.schema(
            [documents.schema_arrow.field("doc_key"), *items.schema, ("shared_ngrams", pa.int64())]
        )
        parts = [schema.empty_table()]
        for batch in documents.iter_batches(BATCH_ROWS, columns=["doc_key", "text"]):
            rows, places, counts = index.overlaps(batch["text"]).to_arrow().columns
            columns = [batch["doc_key"].take(rows), *items.take(places).columns, counts]
            parts.append(pa.table(columns, schema=schema))
        with storage.replacing(folder / path.name) as temporary:
            pq.write_table(pa.concat_tables(parts), temporary, compression="zstd")
