"""From records and their outcomes to a shard's files and its input's catalog entry."""

import uuid
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

import pyarrow as pa
import xxhash

from fineduck.base import code, storage
from fineduck.base.messages import counted, note
from fineduck.extract.html import extractors
from fineduck.extract.html.extractors import Facts
from fineduck.extract.io.files import printable
from fineduck.extract.records import Record
from fineduck.extract.rights import licences
from fineduck.extract.tables import column_types
from fineduck.sources import blocklist
from fineduck.stages.ingest.extract_batch import Outcome, is_page
from fineduck.store.shards import catalog, packs, shard_files
from fineduck.store.shards.catalog import Entry, Shard
from fineduck.store.workspace import Workspace
from fineduck.udfs.edits.reference_cleaning import cut_notes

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
_BY_CHOICE = ("other_language", "blocked_url")
_ADVICE = {
    "invalid_utf8": "If it is in another encoding, name that with --encoding. ",
    "garbled_text": "If a file is in another encoding, name that with --encoding. ",
    "zawgyi_text": "To convert Zawgyi, install pyicu-wheels. ",
    "text_too_long": "If a text file holds many texts, part them with --split-text. ",
}

Gathered = list[tuple[Record, Outcome]]
# The rows of each part of a shard.
Rows = Mapping[str, list[dict[str, object]]]


class Piece(NamedTuple):
    """The records of one shard of an input, with their outcomes. An input without records has no digest."""

    entry: Entry
    digest: str
    gathered: Gathered


@cache
def code_version() -> str:
    """Cover all code that decides stored documents. It is in shards' names, and in no `doc_key`."""
    own = ("batches", "extract_batch", "extract_whole", "extraction", "inputs", "storing")
    source = code.of(
        "extract",
        *(f"stages/ingest/{name}.py" for name in own),
        *code.modules("udfs/edits", but={"c4", "cutting", "editors", "finishing", "wrapping"}),
        libraries=(
            *("ftfy", "myanmartools", "pyicu-wheels"),
            *("pdfminer.six", "resiliparse", "trafilatura", "turbohtml"),
        ),
    )
    return storage.fingerprint(source, extractors.version("builtin"))


def store_shard(workspace: Workspace, piece: Piece) -> None:
    _mark_blocked(workspace, [piece])
    entry, digest, gathered = piece
    name = _shard_name(entry, digest, gathered)
    packs.write(workspace, Shard(entry.corpus, name), _tables(_rows(entry, digest, gathered)))
    _add_shard(entry, name, gathered)
    catalog.save_unfinished(workspace, entry)


def finish(workspace: Workspace, entry: Entry) -> None:
    _warn_if_empty(entry)
    catalog.save(workspace, [entry])


def store_pack(workspace: Workspace, pieces: Sequence[Piece]) -> None:
    """Each piece is a whole input."""
    rows: Rows = {part: [] for part in packs.PARTS}
    _mark_blocked(workspace, pieces)
    for entry, digest, gathered in pieces:
        if gathered:
            own = _rows(entry, digest, gathered)
            entry.rows = {part: [len(rows[part]), len(own[part])] for part in own}
            for part in own:
                rows[part].extend(own[part])
            _add_shard(entry, _shard_name(entry, digest, gathered), gathered)
        _warn_if_empty(entry)
    inputs = [piece.entry for piece in pieces]
    packed = packs.store(workspace, [each for each in inputs if each.shards], _tables(rows))
    catalog.save(workspace, [*packed, *(each for each in inputs if not each.shards)])


def _warn_if_empty(entry: Entry) -> None:
    if not (entry.shards or entry.uses_index):
        note(f"Warning: {entry.name} holds no pages or rows.")


def _mark_blocked(workspace: Workspace, pieces: Sequence[Piece]) -> None:
    screened = [piece for piece in pieces if piece.entry.extraction.get("blocklist")]
    if urls := [record.url for piece in screened for record, _ in piece.gathered]:
        blocked, places = blocklist.blocked_among(workspace, urls), count()
        for piece in screened:
            piece.gathered[:] = [
                (record, Outcome(reason="blocked_url") if next(places) in blocked else outcome)
                for record, outcome in piece.gathered
            ]


def _add_shard(entry: Entry, name: str, gathered: Gathered) -> None:
    _warn_of_losses(entry, gathered)
    entry.has_pages |= any(is_page(record) for record, _ in gathered)
    entry.has_labels |= any(record.language for record, _ in gathered)
    for types in {id(record.other_types): record.other_types for record, _ in gathered}.values():
        entry.column_types = column_types.merged(entry.column_types, types or {})
    entry.shards.append(name)


def _shard_name(entry: Entry, digest: str, gathered: Gathered) -> str:
    """Keys come from the digest alone. The rest of the name tells how the records were stored."""
    name = f"{digest}-{storage.fingerprint(entry.extraction, entry.code)[:8]}"
    if not any(record.others for record, _ in gathered):
        return name
    others = xxhash.xxh3_64()
    for record, _ in gathered:
        others.update(f"{record.others}\n".encode())
    return f"{name}_{others.hexdigest()}"


def _declared(record: Record, facts: Facts) -> Facts:
    """Add the opt-outs and the licence that a table's columns give."""
    if record.robots:
        facts = facts._replace(input_robots=record.robots.lower()[:100])
    if record.licence and (name := licences.name_of(record.licence)):
        facts = facts._replace(
            page_licence=record.licence[:1000], licence_name=name, licence_place="input_column"
        )
    return facts


def _warn_of_losses(entry: Entry, gathered: Gathered) -> None:
    records = [record for record, _ in gathered]
    # Bad pages are normal in a crawl, so only broken files and the user's own documents are named.
    broken = [
        (record, reason)
        for record, (_, reason, *_) in gathered
        if record.skip_reason in _BROKEN
        or (record.kind in {"pdf", "epub"} and reason and not reason.startswith(_BY_CHOICE))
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


def _rows(entry: Entry, digest: str, gathered: Gathered) -> Rows:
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
    return {"documents": documents, "skipped": skipped}


def _tables(rows: Rows) -> packs.Tables:
    return {
        part: pa.Table.from_pylist(rows[part], shard_files.schema(source))
        for part, source in packs.PARTS.items()
    }
