"""Cuts an input's records into batches for workers and shards for storage, by content alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import xxhash

from fineduck.extract.records import Record
from fineduck.stages.ingest.extract_batch import needs_parsing

BATCH_BYTES = 2 << 20
BATCH_RECORDS = 2000
# These limits decide every `doc_key`, so they are part of the workspace format.
SHARD_TEXT_BYTES = 32 << 20
SHARD_RECORDS = 50_000
HTML_PER_TEXT_BYTE = 16


@dataclass(frozen=True)
class Batch:
    """`digest` is set on a shard's last batch, and covers the whole input up to there."""

    records: list[Record]
    shard_number: int
    digest: str | None = None


def batches(records: Iterable[Record]) -> Iterator[Batch]:
    content = xxhash.xxh3_128()
    batch: list[Record] = []
    batch_bytes = shard_bytes = shard_records = shard_number = 0
    for record in records:
        described = (
            record.id,
            record.url,
            record.date,
            record.dump,
            record.language,
            record.skip_reason,
        )
        content.update(ascii((*described, len(record.payload))).encode())
        content.update(record.payload)
        batch.append(record)
        batch_bytes += len(record.payload)
        shard_bytes += len(record.payload) // (HTML_PER_TEXT_BYTE if needs_parsing(record) else 1)
        shard_records += 1

        ends_shard = shard_bytes >= SHARD_TEXT_BYTES or shard_records >= SHARD_RECORDS
        if ends_shard or batch_bytes >= BATCH_BYTES or len(batch) >= BATCH_RECORDS:
            yield Batch(batch, shard_number, content.hexdigest() if ends_shard else None)
            batch, batch_bytes = [], 0
        if ends_shard:
            shard_bytes = shard_records = 0
            shard_number += 1
    if shard_records:
        yield Batch(batch, shard_number, content.hexdigest())
