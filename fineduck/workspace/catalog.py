"""The record of which inputs a workspace has read, and the shards that each gave."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa
import pyarrow.parquet as pq

from extract.files import is_remote
from fineduck.base import storage
from fineduck.base.errors import REPAIR, FineduckError
from fineduck.workspace.folder import Workspace

Corpus = Literal["crawl", "reference"]
METADATA_KEY = b"fineduck"
SHARD_NAME = re.compile(r"[0-9a-f]{32}-\w+")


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

    def is_below(self, location: str) -> bool:
        return f"{self.location}/".startswith(f"{location.rstrip('/')}/")

    @property
    def key(self) -> str:
        return storage.fingerprint(self.location, self.corpus)

    @property
    def records_checksum(self) -> str | None:
        """A shard's name starts with a digest of all the records up to its end."""
        return self.shards[-1].partition("-")[0] if self.shards else None


@dataclass(frozen=True, order=True)
class Shard:
    """A run of one input's records, named by its content and by how it was extracted."""

    corpus: Corpus
    name: str

    def file(self, workspace: Workspace, part: str) -> Path:
        """`part` is documents, skipped, signals or words."""
        folder = workspace.documents if part in {"documents", "skipped"} else workspace.signals
        folder = folder / "reference" if self.corpus == "reference" else folder
        return (folder / part if part in {"skipped", "words"} else folder) / f"{self.name}.parquet"

    def measurement(self, workspace: Workspace) -> dict[str, Any] | None:
        """Return how the shard was measured and what it holds, or None if it has not been."""
        path = self.file(workspace, "signals")
        try:
            return dict(json.loads(pq.read_metadata(path).metadata[METADATA_KEY]))
        except FileNotFoundError:
            return None
        except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:
            if getattr(error, "errno", None):
                raise
            raise FineduckError(f"{path} is damaged. {REPAIR}") from None


def _folder(workspace: Workspace, finished: bool) -> Path:
    return workspace.documents / ("inputs" if finished else "unfinished")


def _files(workspace: Workspace, finished: bool) -> list[Path]:
    return sorted(_folder(workspace, finished).glob("[0-9a-f]" * 16 + ".json"))


def _entry(path: Path) -> Entry | None:
    stored = storage.read_json(path)
    try:
        return Entry(**stored) if stored else None
    except TypeError:
        raise FineduckError(f"{path} is damaged. {REPAIR}") from None


def entries(workspace: Workspace, finished: bool = True) -> dict[str, Entry]:
    return {path.stem: entry for path in _files(workspace, finished) if (entry := _entry(path))}


def readable(workspace: Workspace) -> Iterator[Entry]:
    """Yield the entries, finished or not, whose files are not damaged."""
    for path in _files(workspace, True) + _files(workspace, False):
        with suppress(FineduckError):
            yield from filter(None, [_entry(path)])


def unfinished(workspace: Workspace, key: str) -> Entry | None:
    return _entry(_folder(workspace, finished=False) / f"{key}.json")


def is_known(workspace: Workspace, key: str) -> bool:
    return (_folder(workspace, finished=True) / f"{key}.json").exists()


def is_sound(workspace: Workspace, path: Path) -> bool:
    return (
        bool(workspace.ledger.record_of(path))
        and path.exists()
        and not workspace.ledger.problem(path)
    )


def save(workspace: Workspace, entry: Entry, finished: bool, home: Path | None = None) -> None:
    """`home` is where the workspace was when the input was where the entry says."""
    if not is_remote(entry.location):
        entry.relative = os.path.relpath(entry.location, os.path.realpath(home or workspace.folder))
    workspace.ledger.write_json(_folder(workspace, finished) / f"{entry.key}.json", asdict(entry))
    if finished:
        drop(workspace, entry, finished=False)


def drop(workspace: Workspace, entry: Entry, finished: bool) -> None:
    workspace.ledger.remove([_folder(workspace, finished) / f"{entry.key}.json"])


def live_shards(workspace: Workspace, corpus: Corpus | None = None) -> list[Shard]:
    """Return the shards of all finished inputs; content that came twice counts once."""
    return shards_of(entries(workspace).values(), corpus)


def shards_of(inputs: Iterable[Entry], corpus: Corpus | None = None) -> list[Shard]:
    ranked = sorted(
        (len(entry.column_types), Shard(entry.corpus, name))
        for entry in inputs
        for name in entry.shards
        if corpus in {None, entry.corpus}
    )
    # Of copies that differ in their other columns alone, the one with the most counts.
    by_content = {(shard.corpus, shard.name.partition("-")[0]): shard for _, shard in ranked}
    return sorted(by_content.values())


def remove_unused_shards(workspace: Workspace, spared: Iterable[Path] = ()) -> None:
    known = [*entries(workspace).values(), *entries(workspace, finished=False).values()]
    used = {name for entry in known for name in entry.shards} | {path.stem for path in spared}
    recorded = [
        *workspace.ledger.paths(workspace.documents),
        *workspace.ledger.paths(workspace.signals),
    ]
    workspace.ledger.remove(
        path for path in recorded if SHARD_NAME.fullmatch(path.stem) and path.stem not in used
    )
