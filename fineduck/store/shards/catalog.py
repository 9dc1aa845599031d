"""The record of which inputs a workspace has read, and the shards that each gave.

An input has a file of its own, or shares one with the many that came along with it.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import xxhash

from fineduck.base import storage
from fineduck.base.errors import REPAIR, FineduckError
from fineduck.extract.io.files import is_remote
from fineduck.store.ledger import METADATA_KEY as METADATA_KEY
from fineduck.store.workspace import Workspace

Corpus = Literal["crawl", "reference"]
SHARD_NAME = re.compile(r"[0-9a-f]{32}-\w+")
PACK = "-pack"
FILE_NAME = re.compile(r"[0-9a-f]{16}\.json")


@dataclass
class Entry:
    """One input. Its stamp, checksum and extraction settings tell whether its shards still hold."""

    location: str
    name: str
    corpus: Corpus
    options: dict[str, Any] = field(default_factory=dict)
    members: list[str] | None = None
    uses_index: bool = False
    stamp: str = ""
    checksum: str | None = None
    extraction: dict[str, Any] = field(default_factory=dict)
    has_pages: bool = False
    has_labels: bool = False
    shards: list[str] = field(default_factory=list)
    is_optional: bool = False
    # A local input's path from the workspace, by which it is found when both have moved.
    relative: str | None = None
    column_types: dict[str, Any] = field(default_factory=dict)
    # Format 1 stored neither other columns nor what pages say of their rights.
    has_rights: bool = False
    # Format 2 stored fewer kinds of opt-out, and this input is of a kind that has the others.
    may_hide_opt_outs: bool = False
    # It grows with each ingest. Of two records of one input, the later counts.
    serial: int = 0
    # A small input's only shard may lie in a pack: its first row and its count, in each part.
    pack: str | None = None
    rows: dict[str, list[int]] = field(default_factory=dict)
    # The workspace's columns and date order when `options` were chosen. Format 2 did not record them.
    settings: dict[str, Any] | None = None

    def is_below(self, location: str) -> bool:
        return f"{self.location}/".startswith(f"{location.rstrip('/')}/")

    def unread(self) -> "Entry":
        return replace(self, shards=[], pack=None, rows={})

    @property
    def key(self) -> str:
        return storage.fingerprint(self.location, self.corpus)

    @property
    def stored(self) -> list["Shard"]:
        """Return the shards whose files hold its records."""
        return [Shard(self.corpus, name) for name in ([self.pack] if self.pack else self.shards)]

    @property
    def records_checksum(self) -> str | None:
        """A shard's name starts with a digest of all the records up to its end."""
        return self.shards[-1].partition("-")[0] if self.shards else None


@dataclass(frozen=True, order=True)
class Shard:
    """A run of one input's records, or a pack of those, named by content and way of extraction."""

    corpus: Corpus
    name: str

    def file(self, workspace: Workspace, part: str) -> Path:
        """`part` is documents, skipped or signals."""
        top = workspace.documents if part in {"documents", "skipped"} else workspace.signals
        corpus = "reference/" if self.corpus == "reference" else ""
        inner = f"{part}/" if part == "skipped" else ""
        return storage.below(top, f"{corpus}{inner}{self.name}.parquet")

    def measurement(self, workspace: Workspace) -> dict[str, Any] | None:
        """Return how the shard was measured and what it holds, or None if it has not been."""
        try:
            return workspace.parsed.of(
                self.file(workspace, "signals"), workspace.ledger.measurement_of
            )
        except FileNotFoundError:
            return None


@dataclass(frozen=True)
class Listing:
    """The records of finished inputs at one moment, by their files."""

    files: dict[Path, dict[str, Entry]]

    @cached_property
    def homes(self) -> dict[str, Path]:
        """Return the file of each input's last record. An input's own file wins a tie."""
        best: dict[str, tuple[int, bool, Path]] = {}
        for path, held in self.files.items():
            stem = path.stem
            for key, entry in held.items():
                rank = (entry.serial, key == stem, path)
                best[key] = max(rank, best.get(key, rank))
        return {key: best[key][2] for key in sorted(best)}

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return {key: self.files[path][key] for key, path in self.homes.items()}

    @cached_property
    def shards(self) -> list[Shard]:
        return shards_of(self.entries.values())


def _folder(workspace: Workspace, finished: bool) -> Path:
    return workspace.documents / ("inputs" if finished else "unfinished")


def _files(workspace: Workspace, finished: bool) -> list[Path]:
    folder = _folder(workspace, finished)
    try:
        names = sorted(filter(FILE_NAME.fullmatch, os.listdir(folder)))
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [storage.below(folder, name) for name in names]


def read(path: Path) -> dict[str, Entry]:
    stored = storage.read_json(path)
    try:
        if "inputs" in stored:
            return {key: Entry(**each) for key, each in dict(stored["inputs"]).items()}
        return {path.stem: Entry(**stored)} if stored else {}
    except (TypeError, ValueError):
        raise FineduckError(f"{path} is damaged. {REPAIR}") from None


def _held(workspace: Workspace, path: Path) -> dict[str, Entry]:
    try:
        return workspace.parsed.of(path, read)
    except FileNotFoundError:
        return {}


def listing(workspace: Workspace) -> Listing:
    files = {path: _held(workspace, path) for path in _files(workspace, True)}
    if not workspace.listing or workspace.listing.files != files:
        workspace.listing = Listing(files)
    return workspace.listing


def entries(workspace: Workspace, finished: bool = True) -> dict[str, Entry]:
    """Finished ones are shared between callers, who must not change them."""
    if finished:
        return dict(listing(workspace).entries)
    return {key: each for path in _files(workspace, False) for key, each in read(path).items()}


def next_serial(workspace: Workspace) -> int:
    return max((entry.serial for entry in listing(workspace).entries.values()), default=0) + 1


def readable(workspace: Workspace) -> Iterator[Entry]:
    """Yield the entries, finished or not, whose files are not damaged."""
    for path in _files(workspace, True) + _files(workspace, False):
        with suppress(FineduckError):
            yield from _held(workspace, path).values()


def unfinished(workspace: Workspace, key: str) -> Entry | None:
    return read(_folder(workspace, finished=False) / f"{key}.json").get(key)


def is_sound(workspace: Workspace, path: Path) -> bool:
    return (
        bool(workspace.ledger.record_of(path))
        and path.exists()
        and not workspace.ledger.problem(path)
    )


def _fields(entry: Entry, home: str) -> dict[str, Any]:
    if is_remote(entry.location):
        return vars(entry)
    return vars(entry) | {"relative": os.path.relpath(entry.location, home)}


def save(workspace: Workspace, entry: Entry, finished: bool) -> None:
    fields = _fields(entry, os.path.realpath(workspace.folder))
    workspace.ledger.write_json(_folder(workspace, finished) / f"{entry.key}.json", fields)
    if finished:
        drop_unfinished(workspace, [entry.key])


def save_together(workspace: Workspace, inputs: Sequence[Entry]) -> None:
    """Record these as finished, in one new file. Their serial must be a new one."""
    home = os.path.realpath(workspace.folder)
    fields = {entry.key: _fields(entry, home) for entry in inputs}
    name = storage.fingerprint(inputs[0].serial, list(fields))
    _write_shared(workspace, _folder(workspace, True) / f"{name}.json", fields)
    drop_unfinished(workspace, fields.keys() & {path.stem for path in _files(workspace, False)})


def _write_shared(workspace: Workspace, path: Path, fields: Mapping[str, object]) -> None:
    if fields:
        workspace.ledger.write_text(path, json.dumps({"inputs": fields}, sort_keys=True))
    else:
        workspace.ledger.remove([path])


def drop_unfinished(workspace: Workspace, keys: Iterable[str]) -> None:
    workspace.ledger.remove(_folder(workspace, False) / f"{key}.json" for key in keys)


def drop_outdated(workspace: Workspace) -> None:
    """Drop the records that later ones have replaced."""
    found = listing(workspace)
    for path, held in found.files.items():
        kept = {key: vars(each) for key, each in held.items() if found.homes[key] == path}
        if len(kept) < len(held):
            _write_shared(workspace, path, kept)


def change(workspace: Workspace, changes: Mapping[str, Entry | None]) -> None:
    """Replace the records of these finished inputs where they are, or with None drop them."""
    if not changes:
        return
    drop_outdated(workspace)
    found, home = listing(workspace), os.path.realpath(workspace.folder)
    for path in sorted({found.homes[key] for key in changes}):
        held = found.files[path]
        if path.stem in held:
            if new := changes[path.stem]:
                save(workspace, new, finished=True)
            if not new or new.key != path.stem:
                workspace.ledger.remove([path])
            continue
        kept = {key: vars(each) for key, each in held.items() if key not in changes}
        changed = filter(None, map(changes.get, held))
        _write_shared(workspace, path, kept | {each.key: _fields(each, home) for each in changed})


def live_shards(workspace: Workspace, corpus: Corpus | None = None) -> list[Shard]:
    """Return the shards of all finished inputs; content that came twice counts once."""
    return [shard for shard in listing(workspace).shards if corpus in {None, shard.corpus}]


def counted(inputs: Iterable[Entry]) -> set[Shard]:
    """Of copies that differ in their other columns alone, the one with the most counts."""
    ranked = sorted(
        (len(entry.column_types), entry.corpus, name) for entry in inputs for name in entry.shards
    )
    by_content = {(corpus, name.partition("-")[0]): name for _, corpus, name in ranked}
    return {Shard(corpus, name) for (corpus, _), name in by_content.items()}


def holders(
    inputs: Iterable[Entry], is_lost: Callable[[Entry], bool] = lambda _: False
) -> dict[Shard, Entry]:
    """Return the input whose copy of each shard is used: the first, unless a larger one has it."""
    ranked = sorted(
        inputs,
        key=lambda entry: (is_lost(entry), len(entry.shards) == 1, entry.serial, entry.location),
    )
    return {Shard(entry.corpus, name): entry for entry in ranked[::-1] for name in entry.shards}


def pack_name(members: Iterable[Entry]) -> str:
    """A pack holds its members in the order of their names, so this fixes each one's rows."""
    parts = sorted(
        f"{each.shards[0]} {each.rows['documents'][1]} {each.rows['skipped'][1]}"
        for each in members
    )
    return f"{xxhash.xxh3_128_hexdigest(' '.join(parts).encode())}{PACK}"


def shards_of(inputs: Collection[Entry]) -> list[Shard]:
    """A pack that holds more than counts is named as it will be without that, and so is not read."""
    held, own, packs = holders(inputs), [], defaultdict(list)
    for shard in counted(inputs):
        if pack := held[shard].pack:
            packs[shard.corpus, pack].append(held[shard])
        else:
            own.append(shard)
    return sorted([*own, *(Shard(corpus, pack_name(each)) for (corpus, _), each in packs.items())])


def remove_unused_shards(workspace: Workspace, spared: Iterable[Path] = ()) -> None:
    known = [*entries(workspace).values(), *entries(workspace, finished=False).values()]
    used = {shard.name for entry in known for shard in entry.stored} | {
        path.stem for path in spared
    }
    recorded = [
        *workspace.ledger.paths(workspace.documents),
        *workspace.ledger.paths(workspace.signals),
    ]
    workspace.ledger.remove(
        path for path in recorded if SHARD_NAME.fullmatch(path.stem) and path.stem not in used
    )
