"""From inputs to stored documents and skipped records."""

import re
import sys
import uuid
from collections import OrderedDict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import pyarrow as pa
import xxhash

from extract import column_types, licences, site_files
from extract.extractors import Facts
from extract.files import printable
from extract.records import Record
from fineduck.base import storage
from fineduck.base.messages import counted, note, progress
from fineduck.base.workers import Workers
from fineduck.ingest.batches import Batch, batches
from fineduck.ingest.extract_batch import (
    Outcome,
    Plan,
    crashed,
    extract_batch,
    is_page,
    needs_parsing,
)
from fineduck.ingest.inputs import records_of
from fineduck.sources import blocklist
from fineduck.workspace import catalog, shard_files
from fineduck.workspace.catalog import Entry, Shard
from fineduck.workspace.folder import Workspace
from udfs.reference_cleaning import cut_notes

REMEMBERED_PAGES = 5000
_BROKEN = {
    "truncated",
    "damaged",
    "decompression_bomb",
    "invalid_json",
    "invalid_utf8",
    "wrong_column_count",
    "encrypted",
    "unknown_compression",
}
_CHOSEN = ("other_language", "blocked_url")
_ADVICE = {
    "invalid_utf8": "If it is in another encoding, name that with --encoding. ",
    "garbled_text": "If a file is in another encoding, name that with --encoding. ",
    "text_too_long": "If a text file holds many texts, part them with --split-text. ",
}
_TELLING_HEADERS = re.compile(
    rb"^(?:HTTP/|content-(?:type|length)|(?:content|transfer)-encoding|x-robots-tag|tdm-|link).*",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass
class _Slot:
    """Where a record's outcome will be; identical pages share one."""

    outcome: Outcome | None = None


@dataclass
class _Job:
    entry: Entry
    done: float
    batch: Batch | None = None  # None marks the end of the input
    slots: list[_Slot] = field(default_factory=list)
    awaited: list[_Slot] = field(default_factory=list)


class Extraction:
    """With `only`, just the shards of these numbers are written, and the catalog stays as it is."""

    def __init__(
        self, workspace: Workspace, plan: Plan, only: Collection[int] | None = None
    ) -> None:
        self._workspace, self._plan, self._only = workspace, plan, only
        self._pages: OrderedDict[bytes, _Slot] = OrderedDict()
        self._done = 0.0

    def run(self, entries: Sequence[Entry], workers: Workers) -> None:
        """Extract the inputs, each from the first shard that its entry does not list yet."""
        gathered: list[tuple[Record, Outcome]] = []
        with progress("Extracting", len(entries)) as report:
            for job, results in workers.map(
                partial(extract_batch, self._plan), crashed, self._jobs(entries)
            ):
                report(job.done)
                if job.batch is None:
                    if not (job.entry.shards or job.entry.uses_index):
                        note(f"Warning: {job.entry.name} holds no pages or rows.")
                    catalog.save(self._workspace, job.entry, finished=True)
                    continue
                for slot, outcome in zip(
                    job.awaited, (each for part in results for each in part), strict=True
                ):
                    slot.outcome = outcome
                for record, slot in zip(job.batch.records, job.slots, strict=True):
                    record.payload = b""
                    gathered.append((record, slot.outcome or Outcome()))
                if job.batch.digest:
                    self._store(job.entry, job.batch.digest, gathered)
                    gathered = []

    def _jobs(self, entries: Sequence[Entry]) -> Iterator[tuple[_Job, list[Record]]]:
        for number, entry in enumerate(entries):
            finished_shards = len(entry.shards)
            entry.has_rights |= not finished_shards
            for batch in batches(records_of(entry, partial(self._advance, number), warn=note)):
                if batch.shard_number in (self._only or range(finished_shards, sys.maxsize)):
                    yield self._job(entry, batch)
            if not self._only:
                yield _Job(entry, number + 1), []

    def _advance(self, number: int, share: float) -> None:
        self._done = number + share

    def _job(self, entry: Entry, batch: Batch) -> tuple[_Job, list[Record]]:
        job, work, plain = _Job(entry, self._done, batch), [], []
        for record in batch.records:
            slot = _Slot()
            if record.skip_reason:
                slot.outcome = Outcome(reason=record.skip_reason)
            elif found := site_files.read(record):
                slot.outcome = Outcome(reason=found.kind, site_file=found.text)
            elif not needs_parsing(record) and not self._plan.only_language:
                plain.append((record, slot))
            elif (shared := self._shared_slot(record, slot)) is slot:
                job.awaited.append(slot)
                work.append(record)
            else:
                slot = shared
            job.slots.append(slot)
        # Sending plain texts to a worker would cost more than reading them here.
        outcomes = extract_batch(self._plan, [record for record, _ in plain]) if plain else []
        for (_, slot), outcome in zip(plain, outcomes, strict=True):
            slot.outcome = outcome
        return job, work

    def _shared_slot(self, record: Record, slot: _Slot) -> _Slot:
        if not is_page(record):
            return slot
        head, body = b"", record.payload
        if record.kind == "http" and (end := re.search(rb"\n\r?\n", body)):
            head, body = body[: end.start()], body[end.end() :]
        reading = ascii(
            (
                record.content_type,
                record.language,
                record.truncated,
                _TELLING_HEADERS.findall(head),
            )
        )
        slot = self._pages.setdefault(xxhash.xxh3_128_digest(body) + reading.encode(), slot)
        if len(self._pages) > REMEMBERED_PAGES:
            self._pages.popitem(last=False)
        return slot

    def _store(self, entry: Entry, digest: str, gathered: list[tuple[Record, Outcome]]) -> None:
        if entry.extraction.get("blocklist"):
            blocked = blocklist.blocked_among(
                self._workspace, [record.url for record, _ in gathered]
            )
            gathered = [
                (record, Outcome(reason="blocked_url") if at in blocked else outcome)
                for at, (record, outcome) in enumerate(gathered)
            ]
        name = _shard_name(entry, digest, gathered)
        if self._only:
            # Its name stays, though the release that gave it stored no other columns.
            name = next((each for each in entry.shards if each.startswith(digest)), name)
        shard = Shard(entry.corpus, name)
        documents, skipped = _tables(entry, digest, gathered)
        # The same content under another name has been stored already.
        paths = [shard.file(self._workspace, part) for part in ("skipped", "documents")]
        if not all(catalog.is_sound(self._workspace, path) for path in paths):
            shard_files.write(self._workspace, skipped, paths[0])
            shard_files.write(self._workspace, documents, paths[1], 1024)
        if self._only:
            return

        _warn_of_losses(entry, gathered)
        entry.has_pages |= any(is_page(record) for record, _ in gathered)
        entry.has_labels |= any(record.language for record, _ in gathered)
        for types in {
            id(record.other_types): record.other_types for record, _ in gathered
        }.values():
            entry.column_types = column_types.merged(entry.column_types, types or {})
        entry.shards.append(shard.name)
        catalog.save(self._workspace, entry, finished=False)


def _shard_name(entry: Entry, digest: str, gathered: list[tuple[Record, Outcome]]) -> str:
    """Other columns are no part of the digest, so that they change no document's key."""
    name, others = f"{digest}-{storage.fingerprint(entry.extraction)[:8]}", xxhash.xxh3_64()
    if not any(record.others for record, _ in gathered):
        return name
    for record, _ in gathered:
        others.update(f"{record.others}\n".encode())
    return f"{name}_{others.hexdigest()}"


def _declared(record: Record, facts: Facts) -> Facts:
    """What a row's columns say of its rights."""
    if record.robots:
        facts = facts._replace(input_robots=record.robots.lower()[:100])
    if record.licence and (name := licences.name_of(record.licence)):
        facts = facts._replace(
            page_licence=record.licence[:1000], licence_name=name, licence_place="input_column"
        )
    return facts


def _warn_of_losses(entry: Entry, gathered: list[tuple[Record, Outcome]]) -> None:
    records = [record for record, _ in gathered]
    # A crawl always has bad pages, but a file that the user gathered is missed.
    broken = [
        (record, reason)
        for record, (_, reason, *_) in gathered
        if record.skip_reason in _BROKEN
        or (record.kind in {"pdf", "epub"} and reason and not reason.startswith(_CHOSEN))
        or (reason in _ADVICE and record.kind != "http")
    ]
    if broken:
        first, reason = broken[0]
        is_member = first.file_path and first.file_path.startswith(
            printable(entry.name).rstrip("/") + "/"
        )
        note(
            f"Warning: {entry.name} has {counted(len(broken), 'record')} that cannot be read, first "
            f"{first.file_path if is_member else f'at position {first.position}'} ({reason}). "
            f"{_ADVICE.get(reason or '', '')}See skipped_records."
        )
    if undated := [record for record in records if record.unread_date]:
        note(
            f"Warning: {entry.name} has {counted(len(undated), 'date')} that cannot be read, left "
            f"empty: first {undated[0].unread_date!r:.40} at line {undated[0].position}."
        )


def _tables(
    entry: Entry, digest: str, gathered: list[tuple[Record, Outcome]]
) -> tuple[pa.Table, pa.Table]:
    documents, skipped = [], []
    source = printable(entry.name)
    for index, (record, (text, reason, truncated, facts, site_file)) in enumerate(gathered):
        row: dict[str, object] = {
            "file_path": record.file_path or source,
            "source": source,
            "position": record.position,
            "id": record.id,
            "url": record.url,
            "date": record.date,
        }
        if text is None:
            skipped.append(row | {"reason": reason, "site_file": site_file})
            continue
        key = xxhash.xxh3_128_hexdigest(f"{digest} {index}".encode())
        row.update(
            doc_key=bytes.fromhex(key),
            id=record.id or str(uuid.UUID(key)),
            text=cut_notes(text) if entry.corpus == "reference" else text,
            dump=record.dump,
            declared_language=record.language,
            truncated=truncated,
            input_columns=record.others,
            **_declared(record, facts)._asdict(),
        )
        documents.append(row)
    return (
        pa.Table.from_pylist(documents, shard_files.schema("documents")),
        pa.Table.from_pylist(skipped, shard_files.schema("skipped_records")),
    )
