"""The tokenizer's work, which runs in worker processes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import pyarrow as pa
import xxhash
from tokenizers import Tokenizer

from fineduck.base.workers import Workers
from fineduck.sources.benchmarks.held_out import Screen
from fineduck.store.outputs import finishing
from fineduck.udfs.tokenizers import subwords
from fineduck.udfs.tokenizers.subwords import Subwords

Tag = TypeVar("Tag")

MOST_ENTRIES, LEAST_ENTRIES = 32_768, 512
# With less text for each entry, a vocabulary would learn the documents by heart.
BYTES_PER_ENTRY = 250
# The size of a worker's job. A tokenizer needs 100 times that in memory.
JOB_BYTES = 500_000


def trained(batch: Sequence[Sequence[str]]) -> str:
    """All texts form one item, since after a crash a batch's items are retried one by one."""
    (texts,) = batch
    size = sum(len(text.encode()) for text in texts) // BYTES_PER_ENTRY
    return str(subwords.trained(texts, min(MOST_ENTRIES, max(LEAST_ENTRIES, size))).to_str())


def overlapping(screen: Screen | None, rows: pa.Table) -> pa.Array:
    if not screen:
        return pa.repeat(False, len(rows))
    return pa.array(screen.overlapping(rows["text"].combine_chunks()))


@lru_cache(1)
def _loaded(path: str, end_token: str) -> Subwords:
    return Subwords(Tokenizer.from_file(path), end_token)


@dataclass(frozen=True)
class Encoder:
    """`path` is a tokenizer's file, named by its content. The workers finish the texts too."""

    path: str
    end_token: str
    masks_widely: bool
    screen: Screen | None

    def counts(self, rows: pa.Table) -> pa.Table:
        rows = finishing.finished(rows, self.masks_widely)
        documents = _loaded(self.path, self.end_token).documents(rows["text"])
        hashes = [xxhash.xxh3_64_intdigest(text.encode()) for text in rows["text"].to_pylist()]
        return (
            rows.select(["doc_key", "final_hash"])
            .append_column("is_overlapping", overlapping(self.screen, rows))
            .append_column("tokens", pa.array(map(len, documents), pa.int64()))
            .append_column("finished_hash", pa.array(hashes, pa.uint64()))
        )

    def tokens(self, rows: pa.Table) -> pa.Table:
        """Cut the texts whose `token_count` is below their `tokens`, and add the `ids` of all."""
        rows = finishing.finished(rows, self.masks_widely)
        words = _loaded(self.path, self.end_token)
        texts = pa.array(
            words.shortened(row["text"], row["token_count"] - 1)
            if row["token_count"] < row["tokens"]
            else row["text"]
            for row in rows.select(["text", "tokens", "token_count"]).to_pylist()
        )
        ids = pa.array(words.documents(texts), pa.list_(pa.int32()))
        return rows.drop_columns("text").append_column("text", texts).append_column("ids", ids)


def mapped(
    workers: Workers, function: Callable[[pa.Table], pa.Table], jobs: Iterable[tuple[Tag, Any]]
) -> Iterator[tuple[Tag, pa.Table]]:
    """Yield one table for each job, in their order, even if a worker died on it."""
    for tag, parts in workers.map(function, function, jobs):
        yield tag, pa.concat_tables(parts).combine_chunks()
