"""From inputs to stored documents and skipped records."""

import re
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import Literal

import xxhash

from fineduck.base.messages import progress
from fineduck.base.workers import Workers
from fineduck.extract.records import Record
from fineduck.extract.rights import site_files
from fineduck.stages.ingest import storing
from fineduck.stages.ingest.batches import (
    BATCH_BYTES,
    BATCH_RECORDS,
    SHARD_TEXT_BYTES,
    Batch,
    batches,
)
from fineduck.stages.ingest.extract_batch import Outcome, Plan, crashed, is_page
from fineduck.stages.ingest.extract_whole import extract_whole
from fineduck.stages.ingest.groups import Group
from fineduck.stages.ingest.storing import Gathered, Piece
from fineduck.store.shards.catalog import Entry
from fineduck.store.workspace import Workspace

REMEMBERED_PAGES = 5000
# Each row counts for this much besides its text, so that a pack has no more rows than a shard.
ROW_BYTES = 700
# A job is one batch of a large input, the end of that input, or several small inputs whole.
_Kind = Literal["batch", "end", "small", "last small"]
_NO_RECORDS = Batch([], 0)
# The HTTP headers that can change a page's text or rights.
_RELEVANT_HEADERS = re.compile(
    rb"^(?:HTTP/|content-(?:type|length|signal|usage)|(?:content|transfer)-encoding|x-robots-tag"
    rb"|tdm-|link|[ \t]).*",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass
class _Slot:
    """Where a record's outcome will be; identical pages share one."""

    outcome: Outcome | None = None


@dataclass
class _Job:
    kind: _Kind
    parts: list[tuple[Entry, Batch]]
    done: float
    slots: list[_Slot] = field(default_factory=list)
    awaited: list[_Slot] = field(default_factory=list)


class Extraction:
    """Hands records to the workers, and stores the outcomes as each shard or pack is complete."""

    def __init__(self, workspace: Workspace, plan: Plan) -> None:
        self._workspace, self._plan = workspace, plan
        self._pages: OrderedDict[bytes, _Slot] = OrderedDict()
        self._begun, self._done = 0, 0.0
        # What waits to be stored: the shard of a large input, and the pack of small ones.
        self._gathered: Gathered = []
        self._pack: list[Piece] = []
        self._pack_bytes = 0

    def run(self, groups: Sequence[Group], workers: Workers) -> None:
        """Extract the inputs, each from the first shard that its entry does not list yet."""
        jobs = (job for group in groups for job in self._jobs(group))
        work = partial(extract_whole, self._plan)
        with progress("Extracting", sum(len(group.entries) for group in groups)) as report:
            for job, results in workers.map(work, crashed, jobs):
                report(job.done)
                for slot, outcome in zip(
                    job.awaited, (each for part in results for each in part), strict=True
                ):
                    slot.outcome = outcome
                self._store(job)

    def _store(self, job: _Job) -> None:
        slots = iter(job.slots)
        for entry, batch in job.parts:
            gathered = [(record, next(slots).outcome or Outcome()) for record in batch.records]
            for record in batch.records:
                record.payload, record.copy = b"", None
            if job.kind == "end":
                storing.finish(self._workspace, entry)
            elif job.kind == "batch":
                self._gathered += gathered
                if batch.digest:
                    piece, self._gathered = Piece(entry, batch.digest, self._gathered), []
                    storing.store_shard(self._workspace, piece)
            else:
                self._pack.append(Piece(entry, batch.digest or "", gathered))
                self._pack_bytes += sum(len(each.text or "") + ROW_BYTES for _, each in gathered)
        # A group of compressed files may hold more text than one pack should.
        if self._pack and (job.kind == "last small" or self._pack_bytes >= SHARD_TEXT_BYTES):
            storing.store_pack(self._workspace, self._pack)
            self._pack, self._pack_bytes = [], 0

    def _jobs(self, group: Group) -> Iterator[tuple[_Job, list[Record]]]:
        small: list[tuple[Entry, Batch]] = []
        size = count = 0
        for entry in group.entries:
            finished_shards = len(entry.shards)
            if not finished_shards:
                entry.code, entry.caveat = storing.code_version(), ""
            found = batches(group.records(entry, self._advance))
            may_pack = group.is_packed and not finished_shards
            opening = list(islice(found, 2)) if may_pack else []
            if may_pack and len(opening) < 2:
                whole = opening[0] if opening else _NO_RECORDS
                small.append((entry, whole))
                size += sum(len(record.payload) for record in whole.records)
                count += len(whole.records)
                if size >= BATCH_BYTES or count >= BATCH_RECORDS:
                    yield self._job("small", small)
                    small, size, count = [], 0, 0
            else:
                for batch in chain(opening, found):
                    if batch.shard_number >= finished_shards:
                        yield self._job("batch", [(entry, batch)])
                yield self._job("end", [(entry, _NO_RECORDS)])
            self._begun += 1
            self._advance(0)
        if group.is_packed:
            yield self._job("last small", small)

    def _advance(self, share: float) -> None:
        self._done = self._begun + share

    def _job(self, kind: _Kind, parts: list[tuple[Entry, Batch]]) -> tuple[_Job, list[Record]]:
        job, work = _Job(kind, parts, self._done), []
        for record in (record for _, batch in parts for record in batch.records):
            slot = _Slot()
            if record.skip_reason:
                slot.outcome = Outcome(reason=record.skip_reason)
            elif found := site_files.read(record):
                slot.outcome = Outcome(reason=found.kind, site_file=found.text)
            elif (shared := self._shared_slot(record, slot)) is slot:
                job.awaited.append(slot)
                work.append(record)
            else:
                slot = shared
            job.slots.append(slot)
        return job, work

    def _shared_slot(self, record: Record, slot: _Slot) -> _Slot:
        """Return the slot of a recent identical page, so that it is extracted once, or else `slot`."""
        if not is_page(record) or record.copy:
            return slot
        head, body = b"", record.payload
        if record.kind == "http" and (end := re.search(rb"\n\r?\n", body)):
            head, body = body[: end.start()], body[end.end() :]
        reading = ascii(
            (
                record.content_type,
                record.language,
                record.truncated,
                _RELEVANT_HEADERS.findall(head),
            )
        )
        slot = self._pages.setdefault(xxhash.xxh3_128_digest(body) + reading.encode(), slot)
        if len(self._pages) > REMEMBERED_PAGES:
            self._pages.popitem(last=False)
        return slot
