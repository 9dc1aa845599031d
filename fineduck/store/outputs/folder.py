"""The folder or bucket of an export or a mix. No file there is touched unless its manifest lists it.

An output consists of parts, such as languages or shards, and only outdated ones are written again.
"""

import shutil
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Any

import fsspec
import xxhash

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.extract import InputError
from fineduck.extract.io import files
from fineduck.store import ledger
from fineduck.store.workspace import Workspace

CARD, INCOMPLETE = "README.md", "INCOMPLETE.txt"
Parts = dict[str, dict[str, Any]]


@dataclass
class Manifest:
    """Each part has its `files`, a `stamp` of what it was made from, and any figures about it.

    An interrupted run leaves parts without a stamp, and `pending` files that it may have written.
    """

    parts: Parts = field(default_factory=dict)
    pending: list[str] = field(default_factory=list)
    # The size and checksum of each file.
    files: dict[str, dict[str, Any]] = field(default_factory=dict)
    # Only an export names its workspace and the program that wrote it.
    workspace: dict[str, str | None] = field(default_factory=dict)
    writer: str = ""

    def names(self) -> set[str]:
        return {name for part in self.parts.values() for name in part["files"]} | {*self.pending}


class OutputFolder(ABC):
    """A subclass reads and saves the manifest in its published format, and checks whose folder it is."""

    # The text of the file that marks the output as incomplete.
    warning: str

    def __init__(self, workspace: Workspace, location: str) -> None:
        self.workspace, self.location, self.name = workspace, location, files.printable(location)
        self.manifest = Manifest()
        with files.explained(location):
            self._system, self._root = fsspec.url_to_fs(location)
            self._system.invalidate_cache()
            if self._system.isfile(self._root):
                raise InputError(f"{location} is a file. Give --output a folder.")
            listed = self._system.find(self._root, detail=True).items()
        # The files that were there when the folder was opened.
        self.sizes = {
            name.removeprefix(self._root).lstrip("/"): each["size"] for name, each in listed
        }

    @abstractmethod
    def save_manifest(self) -> None: ...

    def open(self, name: str) -> IO[bytes]:
        file: IO[bytes] = self._system.open(f"{self._root}/{name}")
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

    def problem(self, name: str, verify: bool) -> str | None:
        """Return how a file differs from its record. Only to `verify` is its content read."""
        size, record = self.sizes.get(name), self.manifest.files.get(name)
        if size is None:
            return ledger.MISSING
        if record and size != record["size"]:
            return ledger.size_problem(size, record["size"])
        if record and verify and self.checksum(name) != record["checksum"]:
            return ledger.ALTERED
        return None

    def is_current(self, part: str, made_from: str, verify: bool) -> bool:
        """Whether the part was made from the same inputs, settings and code, and its files are intact."""
        found = self.manifest.parts.get(part, {})
        return found.get("stamp") == made_from and not any(
            self.problem(name, verify) for name in found["files"]
        )

    @contextmanager
    def replacing(self, kept: Parts, new: Parts) -> Iterator[None]:
        """Delete all but the `kept` parts, and let the block write the files of the `new` ones.

        Old files go before new ones come, so no part is ever half old and half new. A part that is
        both kept and new stays until the block overwrites it.
        """
        manifest, staying, incoming = self.manifest, Manifest(kept).names(), Manifest(new).names()
        if foreign := sorted(({*incoming, INCOMPLETE} & self.sizes.keys()) - manifest.names()):
            raise FineduckError(
                f"{self.name}/{foreign[0]} is in the way, and fineduck did not write it. "
                "Move it, or write elsewhere with --output."
            )
        outgoing = (manifest.names() & self.sizes.keys()) - staying
        manifest.parts = {name: part | {"stamp": None} for name, part in new.items()} | kept
        manifest.files = {name: each for name, each in manifest.files.items() if name in staying}
        manifest.pending = sorted({*outgoing, *incoming, INCOMPLETE})
        if incoming or outgoing:
            # The manifest comes first, since it is what shows the files to be ours.
            self.save_manifest()
            self._put(self._staged(self.warning), INCOMPLETE)
        for name in sorted(outgoing - {INCOMPLETE}):
            self._remove(name)
        yield
        if incoming or outgoing:
            self._remove(INCOMPLETE)
        manifest.parts, manifest.pending = kept | new, []
        self.save_manifest()

    def _record(self, name: str, path: Path) -> None:
        size, checksum = path.stat().st_size, storage.checksum(path)
        self.manifest.files[name] = {"size": size, "checksum": checksum}

    def add(self, name: str, source: Path | str) -> None:
        """Move a file of a new part into the folder, or write a text there."""
        path = self._staged(source) if isinstance(source, str) else source
        self._record(name, path)
        self._put(path, name)

    def _staged(self, text: str) -> Path:
        path = self.workspace.scratch / uuid.uuid4().hex
        path.write_text(text, encoding="utf-8", newline="")
        return path

    def _put(self, source: Path, name: str) -> None:
        target = f"{self._root}/{name}"
        with files.explained(self.location):
            self._system.makedirs(target.rpartition("/")[0], exist_ok=True)
            if files.is_remote(self.location):
                self._system.put_file(str(source), target)
            else:
                # A fixed name, so that the next run overwrites what a killed one left.
                temporary = Path(self._root, f".fineduck{storage.TEMPORARY}")
                shutil.move(source, temporary)
                storage.move_all({temporary: Path(target)})

    def _remove(self, name: str) -> None:
        """Remove the file, and any folders that it leaves empty."""
        with files.explained(self.location), suppress(FileNotFoundError):
            self._system.rm_file(f"{self._root}/{name}")
        if not files.is_remote(self.location):
            with suppress(OSError):
                for folder in PurePosixPath(name).parents[:-1]:
                    Path(self._root, folder).rmdir()
