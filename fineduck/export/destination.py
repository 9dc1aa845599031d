"""The folder or bucket that an export goes to, and the record of which files there are ours."""

import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

import fsspec

from extract import InputError, files
from fineduck.base import storage
from fineduck.base.errors import FineduckError

MANIFEST = ".fineduck-export.json"


class Destination:
    """`parts` maps each language, and the card, to its stamp and files."""

    def __init__(self, location: str) -> None:
        self.location = location
        if files.is_http(location):
            raise FineduckError(
                f"{location} cannot be written to. Give a folder, or a URL such as s3://bucket/corpus."
            )
        with files.explained(location):
            self._system, self._root = fsspec.url_to_fs(location)
            self._system.invalidate_cache()
            if self._system.isfile(self._root):
                raise InputError(f"{location} is a file. Give --output a folder.")
            self._present = {
                name.removeprefix(self._root).lstrip("/") for name in self._system.find(self._root)
            }
            manifest = self._read_manifest() if MANIFEST in self._present else {}
        self.parts: dict[str, dict[str, Any]] = manifest.get("parts", {})
        # Files that an interrupted export may have written.
        self._pending: list[str] = manifest.get("pending", [])

    def _read_manifest(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._system.cat_file(self._path(MANIFEST))))
        except (ValueError, TypeError):
            raise InputError(
                f"{self.location}/{MANIFEST} is damaged. Delete the old export, or use --output."
            ) from None

    def _path(self, name: str) -> str:
        return f"{self._root}/{name}"

    def has(self, part: str, stamp: str) -> bool:
        known = self.parts.get(part, {})
        return known.get("stamp") == stamp and self._present.issuperset(known["files"])

    def replace(self, staged: Path, new: dict[str, dict[str, Any]], dropped: Iterable[str]) -> None:
        """Put the staged parts in place of the old ones, touching no file that is not ours."""
        ours = _names(self.parts.values()) | set(self._pending)
        incoming = _names(new.values())
        if foreign := sorted((incoming & self._present) - ours):
            raise FineduckError(
                f"{self.location}/{foreign[0]} is in the way, and fineduck did not write it. "
                "Move it, or export elsewhere with --output."
            )
        kept = {part: self.parts[part] for part in self.parts.keys() - new.keys() - set(dropped)}
        with files.explained(self.location):
            self._write_manifest(staged, kept, ours | incoming)
            for name in sorted(incoming):
                self._put(staged / name, name)
            for name in (ours & self._present) - incoming - _names(kept.values()):
                self._remove(name)
            self.parts = kept | new
            self._write_manifest(staged, self.parts, set())

    def _write_manifest(self, staged: Path, parts: dict[str, Any], pending: set[str]) -> None:
        storage.write_json(staged / MANIFEST, {"parts": parts, "pending": sorted(pending)})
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


def _names(parts: Iterable[dict[str, Any]]) -> set[str]:
    return {name for part in parts for name in part["files"]}
