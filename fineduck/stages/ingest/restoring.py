"""Finds the inputs whose stored documents are lost, and whether each can give them again."""

import os
from pathlib import Path

from fineduck.base.errors import FineduckError
from fineduck.extract import InputError
from fineduck.extract.io import files
from fineduck.stages.ingest import inputs
from fineduck.store.shards import catalog, packs
from fineduck.store.shards.catalog import Entry
from fineduck.store.workspace import Workspace


def _lost_files(workspace: Workspace, entry: Entry) -> list[Path]:
    return [path for shard in entry.stored for path in packs.lost_files(workspace, shard)]


def find(workspace: Workspace) -> dict[str, str | None]:
    """Return the key of each input with a lost file, and why it cannot be read again, if so."""
    entries = catalog.entries(workspace) if workspace.lost else {}
    return {key: _obstacle(each) for key, each in entries.items() if _lost_files(workspace, each)}


def _obstacle(entry: Entry) -> str | None:
    try:
        if inputs.has_same_bytes(entry):
            return None
        if not files.is_remote(entry.location) and inputs.has_same_records(entry):
            return None
    except InputError:
        problem = "cannot be read" if os.path.exists(entry.location) else "is gone"
        return f"{problem}. Put it back, or name a copy of it to `fineduck ingest`"
    return (
        "has changed since. Put the old one back. "
        "To take it as it is now, name it to `fineduck ingest`"
    )


def require_restored(workspace: Workspace, obstacles: dict[str, str | None]) -> None:
    """An input that cannot be read is no problem if another with the same records could be."""
    for key, entry in catalog.entries(workspace).items():
        if obstacles.get(key) and (lost := _lost_files(workspace, entry)):
            location = files.printable(entry.location)
            raise FineduckError(
                f"{lost[0]} {workspace.lost[lost[0]]}, and its input {location} {obstacles[key]}. "
                f"To do without its documents, run `fineduck forget {location}`."
            )
