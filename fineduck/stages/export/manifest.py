"""The record of an export: whose it is, and the size and checksum of each file.

The workspace keeps a copy, which stands in for a record that is lost.
"""

import json
import os
import uuid
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from fineduck.base import storage
from fineduck.extract.io import files
from fineduck.stages.export import owners
from fineduck.store import ledger
from fineduck.store.workspace import Workspace

MANIFEST = ".fineduck-export.json"
Parts = dict[str, dict[str, Any]]


@dataclass
class Manifest:
    """`parts` maps each language, and the card, to its stamp and files, and a language to its figures.

    An interrupted export leaves parts without a stamp, and `pending` files that it may have written.
    """

    parts: Parts = field(default_factory=dict)
    pending: list[str] = field(default_factory=list)
    files: dict[str, dict[str, Any]] = field(default_factory=dict)
    workspace: dict[str, str | None] = field(default_factory=dict)
    writer: str = ""

    def names(self) -> set[str]:
        return {name for part in self.parts.values() for name in part["files"]} | {*self.pending}

    def text(self) -> str:
        return ledger.sealed(asdict(self))


def parsed(content: bytes) -> Manifest | None:
    """Return None for one that is damaged. That of format 1 has no seal, and no workspace."""
    if (stored := ledger.unsealed(content)) is None:
        try:
            stored = dict(json.loads(content))
        except (ValueError, TypeError):
            return None
        if stored.keys() != {"parts", "pending"}:
            return None
    # An earlier one spells out where its workspace is.
    if str((owner := stored.get("workspace", {})).get("folder")).startswith("/"):
        owner |= {key: owner[key] and owners.digest(owner[key]) for key in ("folder", "relative")}
    return Manifest(**stored)


class Memory:
    """What a workspace knows of its exports: its id, and each one's manifest and card."""

    def __init__(self, workspace: Workspace, location: str) -> None:
        self._workspace, self._path = workspace, workspace.state / "exports.json"
        self._stored = storage.read_json(self._path)
        folder, place = (
            os.path.realpath(workspace.folder),
            files.printable(files.canonical(location)),
        )
        relative = None if files.is_remote(location) else os.path.relpath(folder, place)
        self.identity = {
            "id": self._stored.get("id"),
            "folder": owners.digest(folder),
            "relative": relative and owners.digest(relative),
        }
        self.folder, self.place = folder, place
        self.is_inside = Path(place).is_relative_to(folder)
        self._key = os.path.relpath(place, folder) if self.is_inside else place

    @property
    def _own(self) -> dict[str, Any]:
        return dict(self._stored.get("exports", {}).get(self._key, {}))

    def manifest(self) -> Manifest | None:
        return Manifest(**self._own["manifest"]) if self._own else None

    def other_places(self) -> list[str]:
        """Return where else the workspace has exported to."""
        others = self._stored.get("exports", {}).keys() - {self._key}
        return [
            each if files.is_remote(each) else str(self._workspace.folder / each) for each in others
        ]

    def card(self, stamp: str | None) -> dict[str, str]:
        """Return the card with this stamp as it was `generated`, and as `written` with any edits."""
        cards = (
            each["card"] for each in (self._own, *self._stored.get("exports", {}).values()) if each
        )
        return next(
            (card for card in cards if card and storage.fingerprint(card["generated"]) == stamp), {}
        )

    def owner(self) -> dict[str, str | None]:
        if not self.is_inside:
            owners.remember(self.folder)
        self.identity["id"] = self.identity["id"] or uuid.uuid4().hex
        return self.identity

    def save(self, manifest: Manifest, card: dict[str, str]) -> None:
        exports = self._stored.get("exports", {}) | {
            self._key: {"manifest": asdict(manifest), "card": card}
        }
        if self._stored != (stored := {"id": self.owner()["id"], "exports": exports}):
            self._workspace.ledger.write_json(self._path, stored)
            self._stored = stored
