"""What a workspace records of its exports: its own id, and a copy of each one's manifest and card.

An export is published, so its manifest holds only a digest of the workspace's path.
"""

import os
import uuid
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from fineduck.base import storage
from fineduck.extract.io import files
from fineduck.store.outputs.folder import Manifest
from fineduck.store.workspace import Workspace
from fineduck.udfs.runtime import cache


def _digest(path: str) -> str:
    return storage.fingerprint(files.printable(path))


def _cached_path(digest: str) -> Path:
    """Return the file that holds the path with this digest, so that an error can name the workspace."""
    return cache.root() / "workspaces" / digest


class Records:
    """`folder` is the workspace, and `place` the export that is meant."""

    def __init__(self, workspace: Workspace, location: str) -> None:
        self._workspace, self._path = workspace, workspace.state / "exports.json"
        stored = storage.read_json(self._path)
        self._exports = stored.get("exports", {})
        self.folder = os.path.realpath(workspace.folder)
        self.place = files.printable(files.canonical(location))
        self.is_inside = Path(self.place).is_relative_to(self.folder)
        self._key = os.path.relpath(self.place, self.folder) if self.is_inside else self.place
        # The relative path still matches when a workspace and its export are moved together.
        relative = None if files.is_remote(location) else os.path.relpath(self.folder, self.place)
        self.owner = {
            "id": stored.get("id") or uuid.uuid4().hex,
            "folder": _digest(self.folder),
            "relative": relative and _digest(relative),
        }

    def manifest(self) -> Manifest | None:
        own = self._exports.get(self._key)
        return Manifest(**own["manifest"]) if own else None

    def other_places(self) -> list[str]:
        """Return where else the workspace has exported to."""
        others = self._exports.keys() - {self._key}
        return [
            each if files.is_remote(each) else str(self._workspace.folder / each) for each in others
        ]

    def card(self, stamp: str | None) -> dict[str, str]:
        """Return the card with this stamp as it was `generated`, and as `written` with any edits."""
        exports = filter(None, [self._exports.get(self._key), *self._exports.values()])
        cards = filter(None, (each["card"] for each in exports))
        return next((each for each in cards if storage.fingerprint(each["generated"]) == stamp), {})

    def folder_of(self, digest: str | None) -> str | None:
        """Return a workspace's path, if it contains the export or this user has exported from it."""
        known = [str(each) for each in Path(self.place).parents]
        if digest and digest.isalnum():
            with suppress(OSError, ValueError):
                known.append(_cached_path(digest).read_text(encoding="utf-8"))
        return next((each for each in known if _digest(each) == digest), None)

    def save(self, manifest: Manifest, card: dict[str, str]) -> None:
        if not self.is_inside:
            # Only an error message needs this, so a read-only cache does no harm.
            with suppress(OSError):
                storage.write_text(_cached_path(_digest(self.folder)), files.printable(self.folder))
        self._exports[self._key] = {"manifest": asdict(manifest), "card": card}
        stored = {"id": self.owner["id"], "exports": self._exports}
        if stored != storage.read_json(self._path):
            self._workspace.ledger.write_json(self._path, stored)
