"""A mix's folder and its manifest. No file there is touched unless it is this workspace's."""

import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from fineduck.base import storage, token_files
from fineduck.base.errors import FineduckError
from fineduck.base.messages import note, some
from fineduck.extract.io.files import is_remote
from fineduck.extract.listing import is_hidden
from fineduck.store.outputs import handouts, mixes
from fineduck.store.workspace import Workspace

MANIFEST, CARD, INCOMPLETE = "mix.json", "README.md", "INCOMPLETE.txt"
TOKENIZER, TOKENIZER_CONFIG = "tokenizer.json", "tokenizer_config.json"
FORMAT = "fineduck mix 1"
_DATA = ("parquet/", "megatron/")
_SHARD_FILE = re.compile(
    r"parquet/(train|validation)/\d{5,}\.parquet|megatron/(train|validation)/\d{5,}\.(bin|idx)"
)
_RESERVED = ("documents", "signals", "tables", "ledger", "models", "seeds", "corpus", ".state")
_WARNING = (
    "This mix is being written, or was interrupted, so files are missing.\n"
    "Do not train on it until `fineduck mix` has ended and taken this file away.\n"
)


class Folder:
    def __init__(self, workspace: Workspace, output: str | os.PathLike[str] | None) -> None:
        if output and is_remote(str(output)):
            raise FineduckError(f"a mix cannot be written to {output}. Give --output a folder.")
        self._workspace = workspace
        self.path = Path(os.path.abspath(Path(output or workspace.folder / "mix").expanduser()))
        self._manifest: dict[str, Any] = {}

    def parquet(self, shard: str) -> Path:
        return self.path / "parquet" / f"{shard}.parquet"

    def prefix(self, shard: str) -> Path:
        return self.path / "megatron" / shard

    def _files_of(self, shard: str) -> list[Path]:
        return [self.parquet(shard), *token_files.paths(self.prefix(shard))]

    def _name(self, path: Path) -> str:
        return path.relative_to(self.path).as_posix()

    def _present(self) -> list[str]:
        names = (self._name(path) for path in self.path.rglob("*") if not path.is_dir())
        return sorted(name for name in names if not is_hidden(name))

    def require_ours(self) -> None:
        path, home = self.path.resolve(), self._workspace.folder.resolve()
        elsewhere = "Give --output a new or empty folder."
        if any(path.is_relative_to(home / name) for name in _RESERVED):
            raise FineduckError(f"the workspace uses {self.path} itself. {elsewhere}")
        if nearest := next((each for each in (path, *path.parents) if each.is_file()), None):
            raise FineduckError(f"{nearest} is a file. {elsewhere}")
        found: dict[str, Any] = {}
        with suppress(FineduckError):
            found = storage.read_json(self.path / MANIFEST)
        if found.get("format") != FORMAT or not {"stamp", "shards", "checksums"} <= found.keys():
            self._manifest = {}
            if names := [each.name for each in self.path.glob("*") if not is_hidden(each.name)]:
                damaged = " If that is a mix whose manifest is damaged, delete it." * (
                    MANIFEST in names
                )
                raise FineduckError(
                    f"{self.path} holds files of no mix that fineduck knows "
                    f"({some(sorted(names), 3)}). {elsewhere}{damaged}"
                )
            return
        if not (path.is_relative_to(home) or mixes.has_claimed(self._workspace, found["stamp"])):
            raise FineduckError(f"{self.path} holds the mix of another workspace. {elsewhere}")
        self._manifest = found
        # A reader would take these for part of the mix, and a trainer's cache would go stale.
        if strays := [
            name
            for name in self._present()
            if name.startswith(_DATA) and not _SHARD_FILE.fullmatch(name)
        ]:
            raise FineduckError(
                f"fineduck did not write {some(strays, 3)} in {self.path}. Move that away, or "
                "give another --output."
            )
        if (
            CARD in found["checksums"]
            and (self.path / CARD).exists()
            and not self._is_intact(self.path / CARD)
        ):
            raise FineduckError(
                f"{self.path / CARD} has been edited, and would be written over. Rename it first."
            )

    def _is_intact(self, path: Path) -> bool:
        recorded = self._manifest["checksums"].get(self._name(path))
        return bool(recorded) and path.is_file() and storage.checksum(path) == recorded

    def begin(self, stamp: str, about: Mapping[str, Any], shards: Collection[str]) -> list[str]:
        """Clear away all that is not of this mix, and return the shards that are yet to write."""
        # Looked at again, since building and counting may have taken hours.
        self.require_ours()
        old = self._manifest
        is_same = old.get("stamp") == stamp
        if old and not is_same:
            note(f"The mix in {self.path} is of other documents or options, so it is written anew.")
        done = [
            shard
            for shard in shards
            if is_same and all(map(self._is_intact, self._files_of(shard)))
        ]
        kept = {self._name(path) for shard in done for path in self._files_of(shard)}
        self._manifest = {
            **about,
            "format": FORMAT,
            "stamp": stamp,
            "is_complete": False,
            "shards": {shard: old["shards"][shard] for shard in done},
            "checksums": {name: old["checksums"][name] for name in kept},
        }
        mixes.claim(self._workspace, stamp)
        handouts.record(self._workspace, self.path)
        # The manifest comes first, since it is what shows the folder to be ours.
        self._save()
        if pending := sorted(set(shards) - set(done)):
            storage.write_text(self.path / INCOMPLETE, _WARNING)
            (self.path / CARD).unlink(missing_ok=True)
        for name in set(filter(_SHARD_FILE.fullmatch, self._present())) - kept:
            (self.path / name).unlink()
        for path in list(self.path.rglob(f".*{storage.TEMPORARY}")):
            path.unlink()
        for path in [path for top in _DATA for path in (self.path / top).glob("*/")]:
            with suppress(OSError):
                path.rmdir()
        return pending

    def _sum_up(self, paths: Collection[Path]) -> None:
        self._manifest["checksums"] |= {self._name(path): storage.checksum(path) for path in paths}
        self._save()

    def record(self, shard: str, documents: int, tokens: int) -> None:
        self._manifest["shards"][shard] = {"documents": documents, "tokens": tokens}
        self._sum_up(self._files_of(shard))

    def end(self, texts: Mapping[str, str]) -> None:
        """Write the small files, which are given by name, and mark the mix as whole."""
        for name, text in texts.items():
            storage.write_text(self.path / name, text)
        self._manifest["is_complete"] = True
        self._sum_up([self.path / name for name in texts])
        (self.path / INCOMPLETE).unlink(missing_ok=True)

    def _save(self) -> None:
        storage.write_json(self.path / MANIFEST, self._manifest)
