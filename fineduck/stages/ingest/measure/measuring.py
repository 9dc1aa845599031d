"""From stored documents to signals."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fineduck.base import memory
from fineduck.base.messages import note, progress, some
from fineduck.base.workers import Workers
from fineduck.config import languages
from fineduck.extract.html.extractors import Facts
from fineduck.stages.ingest.measure.measure_plan import Plan
from fineduck.store.shards import identification, packs, shard_files, word_blocks
from fineduck.store.shards.catalog import Shard
from fineduck.store.shards.method import Method

BATCH_BYTES = 3 << 20


@dataclass(frozen=True)
class _Read:
    """A shard's documents without their text."""

    shard: Shard
    documents: pa.Table


def measure(method: Method, shards: Sequence[Shard], workers: Workers) -> set[str]:
    """Write the shards' signals, and return the languages found in them."""
    memory.give_back()
    found: set[str] = set()
    unknown: Counter[str] = Counter()
    model = identification.model_of(method.workspace)
    with progress("Measuring", len(shards)) as report:
        done = 0.0
        for corpus in ("crawl", "reference"):
            is_reference = corpus == "reference"
            plan = Plan.of(method, model, is_reference)
            jobs = (
                job for shard in shards if shard.corpus == corpus for job in _jobs(method, shard)
            )
            results: list[tuple[pa.Table, pa.Table]] = []
            work = plan.measure
            for (read, share, is_last), parts in workers.map(
                work, partial(work, has_crashed=True), jobs
            ):
                results += parts
                parts.clear()
                report(done := done + share)
                if is_last:
                    memory.give_back()
                    found |= _write(method, read, results)
                    memory.give_back()
                    if model.name == "input" or is_reference:
                        unknown += _unknown_labels(read.documents, is_reference)
    if unknown:
        note(
            f"Warning: {unknown.total():,} documents count as und, since their label "
            f"names no one known language: {some(map(repr, unknown))}."
        )
    return found


def _jobs(method: Method, shard: Shard) -> Iterator[tuple[tuple[_Read, float, bool], pa.Table]]:
    # Threads and whole buffers would leave twice the shard's size in freed memory.
    path = shard.file(method.workspace, "documents")
    documents = pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False).read(use_threads=False)
    memory.give_back()
    work = documents.select(["text", "declared_language"]).append_column(
        "row", pa.arange(0, len(documents))
    )
    read = _Read(shard, documents.drop_columns("text"))
    if (members := packs.members_of_rows(method.workspace, shard, len(work))) is not None:
        work = work.append_column("member", pa.array(members))
    elif method.workspace.settings.lid == "input":
        # A batch of few languages is measured faster.
        work = work.sort_by("declared_language")
    for share, is_last, batch in batches(work):
        yield (read, share, is_last), batch


def batches(work: pa.Table) -> Iterator[tuple[float, bool, pa.Table]]:
    """Yield each batch's share of the documents, whether it is the last, and the batch."""
    ends = pc.cumulative_sum(pc.add(pc.binary_length(work["text"]), 100)).to_numpy()
    count = int(ends[-1] // BATCH_BYTES) + 1 if len(ends) else 1
    cuts = [0, *ends.searchsorted([ends[-1] * at / count for at in range(1, count)]), len(work)]
    if count > 1 and "member" in work.column_names:
        # An input of a pack is not split, since its common words are found within a batch.
        members = work["member"].to_numpy()
        cuts[1:-1] = members.searchsorted(members[cuts[1:-1]])
    for number in range(count):
        yield 1 / count, number == count - 1, work.take(pa.arange(cuts[number], cuts[number + 1]))


def _write(method: Method, read: _Read, results: list[tuple[pa.Table, pa.Table]]) -> set[str]:
    signals = word_blocks.conformed([signals for signals, _ in results], extra={"row": pa.int64()})
    words = shard_files.conformed([words for _, words in results], "vocabulary")
    # Otherwise the batches would stay in memory beside their sorted copy.
    results.clear()
    # Sorted, so that a build of one language reads few row groups.
    signals = signals.sort_by([("language", "ascending"), ("row", "ascending")])
    for name in ("doc_key", "id", "url", "date", "dump", *Facts._fields):
        at = signals.schema.get_field_index(name)
        signals = signals.set_column(at, name, read.documents[name].take(signals["row"]))
    memory.give_back()

    found = Counter(signals["language"].to_pylist())
    path = read.shard.file(method.workspace, "signals")
    measurement = method.made_from(found) | {"documents": dict(found)}
    word_blocks.write(method.workspace, signals.drop_columns("row"), words, path, measurement)
    return set(found)


def _unknown_labels(documents: pa.Table, may_be_missing: bool) -> Counter[str]:
    counts = {
        row["values"]: row["counts"]
        for row in documents["declared_language"].value_counts().to_pylist()
    }
    return Counter(
        {
            name or "": count
            for name, count in counts.items()
            if (not languages.label_of(name, "Latn") if name else not may_be_missing)
        }
    )
