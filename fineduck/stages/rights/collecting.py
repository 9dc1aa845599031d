"""Reads site files into `signals/sites/files/`, each archive, table or shard once."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from fineduck.base import storage
from fineduck.base.messages import counted, note, progress
from fineduck.base.workers import Workers
from fineduck.config.places import Place
from fineduck.extract import InputError
from fineduck.extract.archives import commoncrawl
from fineduck.extract.io import files
from fineduck.extract.rights import site_files
from fineduck.extract.rights.site_files import SiteFile
from fineduck.extract.rights.site_sources import Found, Part
from fineduck.sources import site_rules as store
from fineduck.store.ledger import Ledger
from fineduck.store.shards.catalog import Shard
from fineduck.store.workspace import Workspace
from fineduck.udfs.robots import address_of, site_of

# Raise it when a change to the readers changes what is stored.
FILES_VERSION = 2
GROUP_ROWS, GROUP_CHARACTERS, REMEMBERED_BODIES = 65_536, 16 << 20, 1_000_000
NAMED_PLACES, PARTS_WORTH_WORKERS = 6, 4
# A body that an earlier row of the same file has is null. A redirect's body is its target.
# Only what lies at the usual address of a site's file has a site.
SCHEMA = pa.schema(
    {
        "site": pa.string(),
        "kind": pa.string(),
        "url": pa.string(),
        "date": pa.timestamp("us"),
        "is_given": pa.bool_(),
        "body_hash": pa.uint64(),
        "body": pa.large_string(),
    }
)


@dataclass
class _Tally:
    stored: int = 0
    example: str = ""
    passed: Counter[str] = field(default_factory=Counter)
    places: dict[str, list[str]] = field(default_factory=dict)

    def pass_over(self, reason: str, place: str) -> None:
        self.passed[reason] += 1
        if len(self.places.setdefault(reason, [])) < NAMED_PLACES:
            self.places[reason].append(place)

    def add(self, other: "_Tally") -> None:
        self.stored, self.example = self.stored + other.stored, self.example or other.example
        self.passed += other.passed
        for reason, places in other.places.items():
            self.places[reason] = [*self.places.get(reason, []), *places][:NAMED_PLACES]


def _path(workspace: Workspace, stamp: str) -> Path:
    name = storage.fingerprint(FILES_VERSION, stamp)
    return store.given_file(workspace).with_name(f"{name}.parquet")


def kinds_held(workspace: Workspace, shard: Shard) -> set[str]:
    """Return the kinds of site files and redirects that a shard has stored."""
    skipped = pq.ParquetFile(shard.file(workspace, "skipped"))
    if not skipped.metadata.num_rows or "site_file" not in skipped.schema_arrow.names:
        return set()
    rows = skipped.read(["reason", "site_file"], use_threads=False)
    return set(rows["reason"].filter(rows["site_file"].is_valid()).unique().to_pylist())


def ingested(workspace: Workspace, shard: Shard) -> Path:
    """Return the stored site files of a shard."""
    path = _path(workspace, shard.name)
    if not path.exists():
        skipped = pq.ParquetFile(shard.file(workspace, "skipped"))
        batches = skipped.iter_batches(256, columns=["url", "date", "reason", "site_file"])
        found = (
            Found(row["url"], row["date"], SiteFile(row["reason"], row["site_file"]))
            for batch in batches
            for row in batch.to_pylist()
            if row["site_file"] is not None
        )
        genuine = (each for each in found if site_files.is_genuine(each.file))
        _write(workspace.ledger, path, genuine, _Tally(), is_given=False)
    return path


def given(workspace: Workspace, workers: int | None) -> list[Path]:
    """Return the stored site files of the paths in the settings, reading what is new or changed."""
    record = store.given_file(workspace)
    before = storage.read_json(record)
    now = {
        name: _read(workspace, name, before.get(name), workers)
        for name in workspace.settings.robots
    }
    if now != before:
        workspace.ledger.write_json(record, now, keep_copy=False)
    return [record.with_name(file) for names in now.values() for file in names]


def _read(
    workspace: Workspace, name: Place, known: list[str] | None, workers: int | None
) -> list[str]:
    folder = store.given_file(workspace).parent
    kept = known if known and all((folder / file).exists() for file in known) else None
    if kept and commoncrawl.is_dump(name):
        return kept
    try:
        parts = {_path(workspace, part.stamp): part for part in store.parts_of(name)}
    except InputError as error:
        if not kept:
            raise InputError(
                f"{error} `--robots none` drops all such paths, and their opt-outs."
            ) from None
        note(f"Warning: {error} The site files that were read from it still apply.")
        return kept
    if unread := [(path, part) for path, part in parts.items() if not path.exists()]:
        _read_parts(workspace.ledger, files.printable(name), unread, workers)
    elif not parts:
        note(f"Warning: {files.printable(name)} no longer holds any file.")
    return [path.name for path in parts]


def _read_parts(
    ledger: Ledger, name: str, parts: Sequence[tuple[Path, Part]], workers: int | None
) -> None:
    count = Workers(workers).count
    if commoncrawl.is_on_public_server(parts[0][1].paths[0]):
        count = min(count, commoncrawl.CONNECTIONS)
    work, total = partial(_store_parts, ledger), _Tally()
    with Workers(count) as pool, progress(f"Reading {name}", len(parts)) as report:
        if count == 1 or len(parts) < PARTS_WORTH_WORKERS:
            tallies: Iterator[_Tally] = (work([part]) for part in parts)
        else:
            results = pool.map(work, work, ((None, [part]) for part in parts))
            tallies = (tally for _, own in results for tally in own)
        for done, tally in enumerate(tallies, 1):
            total.add(tally)
            report(done)
    example = f", such as {total.example}" if total.example else ""
    note(f"Read {counted(total.stored, 'site file')} from {name}{example}.")
    for reason, places in total.places.items():
        rest = total.passed[reason] - len(places)
        listed = "; ".join(places)
        note(f"Warning: passing over {listed}{f' and {rest:,} more' * bool(rest)}: {reason}.")


def _store_parts(ledger: Ledger, parts: Sequence[tuple[Path, Part]]) -> _Tally:
    tally = _Tally()
    for path, part in parts:
        _write(ledger, path, part.read(tally.pass_over), tally, is_given=True)
    return tally


def _write(
    ledger: Ledger, path: Path, found: Iterable[Found], tally: _Tally, is_given: bool
) -> None:
    with (
        ledger.replacing(path) as temporary,
        pq.ParquetWriter(
            temporary, SCHEMA, compression="zstd", use_dictionary=["kind"], write_statistics=False
        ) as writer,
    ):
        for rows in _row_groups(found, is_given):
            urls = [str(url) for _, kind, url, *_ in rows if kind != site_files.REDIRECT]
            tally.add(_Tally(len(urls), urls[0] if urls else ""))
            writer.write_table(pa.table(list(zip(*rows, strict=True)), schema=SCHEMA))


def _row_groups(found: Iterable[Found], is_given: bool) -> Iterator[list[tuple[object, ...]]]:
    rows: list[tuple[object, ...]] = []
    seen: set[int] = set()
    size = 0
    for address, date, file in found:
        if not (url := address_of(address)):
            continue
        site = site_of(address) if site_files.kind_at(address) else None
        if file.is_redirect:
            kind, body_hash, body = site_files.REDIRECT, None, address_of(file.text)
        else:
            kind, body_hash = file.kind, xxhash.xxh3_64_intdigest("".join(file).encode())
            body = None if body_hash in seen else file.text
            seen.add(body_hash)
        rows.append((site, kind, url, date, is_given, body_hash, body))
        size += len(body or "")
        if len(rows) == GROUP_ROWS or size > GROUP_CHARACTERS:
            yield rows
            rows, size, seen = [], 0, seen if len(seen) < REMEMBERED_BODIES else set()
    if rows:
        yield rows
