"""The folder or bucket that an export goes to. No file there is touched unless it is ours."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

import fsspec
import xxhash

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import note
from fineduck.extract import InputError
from fineduck.extract.io import files
from fineduck.extract.listing import is_hidden
from fineduck.stages.export import manifest, owners
from fineduck.stages.export.manifest import MANIFEST, Manifest, Memory
from fineduck.store import ledger
from fineduck.store.shards import catalog
from fineduck.store.workspace import Workspace

CARD, INCOMPLETE = "README.md", "INCOMPLETE.txt"
_WARNING = (
    "An export to this folder is under way, or was interrupted, so files are missing.\n"
    "Do not use the corpus until `fineduck export` has ended and taken this file away.\n"
)


class Destination:
    """`sizes` has the files that are there, and `manifest_problem` says if their record was not."""

    def __init__(self, workspace: Workspace, location: str) -> None:
        self.workspace, self.location = workspace, location
        self.name = files.printable(location)
        if files.is_http(location):
            raise FineduckError(
                f"{location} cannot be written to. Give a folder, or a URL such as s3://bucket/corpus."
            )
        self.memory = Memory(workspace, location)
        with files.explained(location):
            self._system, self._root = fsspec.url_to_fs(location)
            self._system.invalidate_cache()
            if self._system.isfile(self._root):
                raise InputError(f"{location} is a file. Give --output a folder.")
            listed = self._system.find(self._root, detail=True).items()
            self.sizes = {
                name.removeprefix(self._root).lstrip("/"): each["size"] for name, each in listed
            }
        found = manifest.parsed(self.read(MANIFEST)) if MANIFEST in self.sizes else None
        self.manifest_problem = None
        if not found and (self.memory.manifest() or MANIFEST in self.sizes):
            self.manifest_problem = ledger.ALTERED if MANIFEST in self.sizes else ledger.MISSING
            found = self._remembered()
        self.manifest = found or Manifest()

    def _remembered(self) -> Manifest:
        """Another workspace may have written here since, so only files that match count as ours."""
        if not (known := self.memory.manifest()):
            raise FineduckError(
                f"{self.name}/{MANIFEST} is damaged. Delete the old export, or use --output."
            )
        # An export that was deleted whole is simply gone.
        is_left = bool(known.names() & self.sizes.keys())
        self.manifest_problem = self.manifest_problem if is_left or MANIFEST in self.sizes else None
        parts = {
            name: part
            for name, part in known.parts.items()
            if is_left
            and (name == CARD or all(self._is_as_recorded(known, each) for each in part["files"]))
        }
        return replace(known, parts=parts, pending=[])

    def _is_as_recorded(self, known: Manifest, name: str) -> bool:
        return name not in self.sizes or self.checksum(name) == known.files.get(name, {}).get(
            "checksum"
        )

    def require_ours(self) -> None:
        theirs, ours = self.manifest.workspace, self.memory.identity
        if not self.manifest.names() or (not theirs and self._is_our_first_format()):
            return
        is_same = bool(theirs) and theirs["id"] == ours["id"]
        if is_same and any(theirs[key] == ours[key] is not None for key in ("folder", "relative")):
            return
        folder = owners.folder_of(theirs.get("folder"), self.memory.place)
        if is_same:
            whose = f"{folder or 'a workspace elsewhere'}, and one of the two workspaces was moved or copied"
        elif theirs and theirs["folder"] == ours["folder"]:
            whose = f"another workspace, which was also at {self.memory.folder}"
        else:
            whose = f"another workspace, {folder}" if folder else "another workspace"
        raise FineduckError(
            f"{self.name} holds the export of {whose}. Export elsewhere with --output, or add "
            "--take-over to replace that export with this workspace's."
        )

    def point_out_strays(self) -> None:
        """The card's patterns take in any file beside ours."""
        ours = self.manifest.names()
        folders = {name.rpartition("/")[0] for name in ours if name.startswith("data/")}
        for name in sorted(self.sizes.keys() - ours):
            if name == INCOMPLETE or (name.rpartition("/")[0] in folders and not is_hidden(name)):
                note(
                    f"Warning: fineduck did not write {self.name}/{name}, but a reader may "
                    "take it for part of the corpus."
                )

    def _is_our_first_format(self) -> bool:
        """That names no workspace, but its card lists the inputs."""
        card = self.read(CARD).decode(errors="replace") if CARD in self.sizes else ""
        checksums = (entry.records_checksum for entry in catalog.readable(self.workspace))
        return self.memory.is_inside or any(each in card for each in checksums if each)

    def _path(self, name: str) -> str:
        return f"{self._root}/{name}"

    def open(self, name: str) -> IO[bytes]:
        file: IO[bytes] = self._system.open(self._path(name))
        return file

    def read(self, name: str) -> bytes:
        with files.explained(self.location), self.open(name) as file:
            return file.read()

    def checksum(self, name: str) -> str:
        digest = xxhash.xxh3_128()
        with files.explained(self.location), self.open(name) as file:
            while block := file.read(1 << 22):
                digest.update(block)
        return digest.hexdigest()

    def replace(
        self,
        staged: Path,
        new: dict[str, dict[str, Any]],
        dropped: Iterable[str],
        card: dict[str, str],
    ) -> None:
        """Put the staged parts in place of the old ones."""
        old, incoming = self.manifest, Manifest(new).names()
        self.require_room(incoming)
        kept = {part: old.parts[part] for part in old.parts.keys() - new.keys() - set(dropped)}
        untouched = Manifest(kept).names()
        records = {name: old.files[name] for name in untouched & old.files.keys()} | {
            name: {
                "size": (staged / name).stat().st_size,
                "checksum": storage.checksum(staged / name),
            }
            for name in incoming
        }
        done = Manifest(kept | new, [], records, self.memory.owner(), ledger.writer())
        outgoing = (old.names() & self.sizes.keys()) - untouched - {INCOMPLETE}
        with files.explained(self.location):
            if incoming or outgoing:
                unstamped = {
                    part: each | {"stamp": None} for part, each in new.items() if part != CARD
                }
                parts = {part: each for part, each in old.parts.items() if part in {*kept, CARD}}
                pending = sorted(outgoing | incoming | {INCOMPLETE})
                begun = replace(done, parts=parts | unstamped, pending=pending, files=old.files)
                self._record(staged, begun, self.memory.card(old.parts.get(CARD, {}).get("stamp")))
                self._move_in(staged, incoming, outgoing)
            if incoming or outgoing or INCOMPLETE in old.pending:
                with suppress(FileNotFoundError):
                    self._remove(INCOMPLETE)
            if done != old or incoming or outgoing or self.manifest_problem:
                self._record(staged, done, card)
        self.memory.save(done, card)

    def require_room(self, incoming: set[str]) -> None:
        if foreign := sorted(({*incoming, INCOMPLETE} & self.sizes.keys()) - self.manifest.names()):
            raise FineduckError(
                f"{self.name}/{foreign[0]} is in the way, and fineduck did not write it. "
                "Move it, or export elsewhere with --output."
            )

    def _move_in(self, staged: Path, incoming: set[str], outgoing: set[str]) -> None:
        """Old files go before new ones come, and a subset's first file comes last.

        So no subset is ever part old and part new, and the old card finds none that is half there.
        """
        (staged / INCOMPLETE).write_text(_WARNING, encoding="utf-8")
        self._put(staged / INCOMPLETE, INCOMPLETE)
        for name in sorted(outgoing - {CARD}):
            self._remove(name)
        for name in sorted(incoming, reverse=True):
            self._put(staged / name, name)

    def _record(self, staged: Path, record: Manifest, card: dict[str, str]) -> None:
        self.memory.save(record, card)
        (staged / MANIFEST).write_text(record.text(), encoding="utf-8")
        self._put(staged / MANIFEST, MANIFEST)

    def _put(self, source: Path, name: str) -> None:
        if files.is_remote(self.location):
            self._system.makedirs(self._path(name).rpartition("/")[0], exist_ok=True)
            self._system.put_file(str(source), self._path(name))
            return
        target = Path(self._path(name))
        target.parent.mkdir(parents=True, exist_ok=True)
        # A fixed name, so that the next export overwrites what a killed one left.
        temporary = Path(self._path(f".fineduck{storage.TEMPORARY}"))
        shutil.move(source, temporary)
        storage.move_all({temporary: target})

    def _remove(self, name: str) -> None:
        self._system.rm_file(self._path(name))
        if not files.is_remote(self.location):
            with suppress(OSError):
                for folder in PurePosixPath(name).parents[:-1]:
                    Path(self._path(str(folder))).rmdir()
