"""A mix's folder, whose manifest is `mix.json`."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import xxhash

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import note, some
from fineduck.extract.io.files import is_remote
from fineduck.extract.listing import is_hidden
from fineduck.store.outputs import handouts, mixes
from fineduck.store.outputs.folder import CARD, INCOMPLETE, OutputFolder
from fineduck.store.workspace import Workspace

MANIFEST, TOKENIZER, TOKENIZER_CONFIG = "mix.json", "tokenizer.json", "tokenizer_config.json"
FORMAT = "fineduck mix 1"
_SMALL_FILES = (CARD, TOKENIZER, TOKENIZER_CONFIG)
_SHARD_FILE = re.compile(
    r"parquet/(train|validation)/\d{5,}\.parquet|megatron/(train|validation)/\d{5,}\.(bin|idx)"
)
_RESERVED = ("documents", "signals", "tables", "ledger", "models", "seeds", "corpus", ".state")
_ELSEWHERE = "Give --output a new or empty folder."


def _files_of(shard: str) -> list[str]:
    return [f"parquet/{shard}.parquet", f"megatron/{shard}.bin", f"megatron/{shard}.idx"]


class Folder(OutputFolder):
    """Opening it fails unless it is empty or holds a mix of this workspace.

    Its parts are the shards, which share one stamp, and the small files, whose stamps are their checksums.
    """

    warning = (
        "This mix is being written, or was interrupted, so files are missing.\n"
        "Do not train on it until `fineduck mix` has ended and taken this file away.\n"
    )

    def __init__(self, workspace: Workspace, output: str | os.PathLike[str] | None) -> None:
        if output and is_remote(str(output)):
            raise FineduckError(f"a mix cannot be written to {output}. Give --output a folder.")
        self.path = Path(os.path.abspath(Path(output or workspace.folder / "mix").expanduser()))
        path, home = self.path.resolve(), workspace.folder.resolve()
        if any(path.is_relative_to(home / name) for name in _RESERVED):
            raise FineduckError(f"the workspace uses {self.path} itself. {_ELSEWHERE}")
        if nearest := next((each for each in (path, *path.parents) if each.is_file()), None):
            raise FineduckError(f"{nearest} is a file. {_ELSEWHERE}")
        self._stored = self._stored_manifest()
        super().__init__(workspace, str(self.path))
        if self._stored:
            if not (
                path.is_relative_to(home) or mixes.has_claimed(workspace, self._stored["stamp"])
            ):
                raise FineduckError(f"{self.path} holds the mix of another workspace. {_ELSEWHERE}")
            self._load()

    def _stored_manifest(self) -> dict[str, Any]:
        with suppress(FineduckError):
            found = storage.read_json(self.path / MANIFEST)
            if found.get("format") == FORMAT and {"stamp", "shards", "checksums"} <= found.keys():
                return found
        if names := sorted(each.name for each in self.path.glob("*") if not is_hidden(each.name)):
            damaged = " If that is a mix whose manifest is damaged, delete it."
            raise FineduckError(
                f"{self.path} holds files of no mix that fineduck knows ({some(names, 3)}). "
                f"{_ELSEWHERE}{damaged if MANIFEST in names else ''}"
            )
        return {}

    def _load(self) -> None:
        manifest, checksums = self.manifest, self._stored["checksums"]
        for name, checksum in checksums.items():
            manifest.files[name] = {"size": self.sizes.get(name), "checksum": checksum}
            if name in _SMALL_FILES:
                manifest.parts[name] = {"stamp": checksum, "files": [name]}
        for shard in self._stored["shards"]:
            manifest.parts[shard] = {"stamp": self._stored["stamp"], "files": _files_of(shard)}
        for name in sorted(self.sizes.keys() - checksums.keys()):
            is_leftover = is_hidden(name) and name.endswith(storage.TEMPORARY)
            if is_leftover or name in (*_SMALL_FILES, INCOMPLETE) or _SHARD_FILE.fullmatch(name):
                manifest.pending.append(name)
            elif name.startswith(("parquet/", "megatron/")) and not is_hidden(name):
                # A reader would take it for part of the mix, and a trainer's cache would go stale.
                raise FineduckError(
                    f"fineduck did not write {name} in {self.path}. Move that away, or give "
                    "another --output."
                )
        if CARD in self.sizes and self.problem(CARD, verify=True):
            raise FineduckError(
                f"{self.path / CARD} has been edited, and would be written over. Rename it first."
            )

    @contextmanager
    def writing(
        self,
        stamp: str,
        about: Mapping[str, Any],
        shards: Collection[str],
        texts: Mapping[str, str],
    ) -> Iterator[list[str]]:
        """Yield the shards that the block must write and `record`. `texts` are the small files."""
        if self._stored and self._stored["stamp"] != stamp:
            note(f"The mix in {self.path} is of other documents or options, so it is written anew.")
        parts = {shard: {"stamp": stamp, "files": _files_of(shard)} for shard in shards} | {
            name: {"stamp": xxhash.xxh3_128_hexdigest(text.encode()), "files": [name]}
            for name, text in texts.items()
        }
        kept = {
            name: part
            for name, part in parts.items()
            if self.is_current(name, str(part["stamp"]), verify=True)
        }
        sizes = {shard: self._stored["shards"][shard] for shard in shards if shard in kept}
        self._stored = {**about, "format": FORMAT, "stamp": stamp, "shards": sizes}
        mixes.claim(self.workspace, stamp)
        handouts.record(self.workspace, self.path)
        with self.replacing(kept, {name: parts[name] for name in parts.keys() - kept.keys()}):
            yield [shard for shard in shards if shard not in kept]
            for name in texts.keys() - kept.keys():
                self.add(name, texts[name])

    def record(self, shard: str, documents: int, tokens: int) -> None:
        """Note that a shard is written, so that a run that is stopped later need not write it again."""
        self._stored["shards"][shard] = {"documents": documents, "tokens": tokens}
        for name in _files_of(shard):
            self._record(name, self.path / name)
        self.save_manifest()

    def save_manifest(self) -> None:
        checksums = {name: each["checksum"] for name, each in self.manifest.files.items()}
        state = {"is_complete": not self.manifest.pending, "checksums": checksums}
        storage.write_json(self.path / MANIFEST, self._stored | state)
