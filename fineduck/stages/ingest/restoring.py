"""Extracts lost documents again, from an input that still holds the same records."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

from fineduck.base.errors import FineduckError
from fineduck.extract import InputError
from fineduck.extract.io import files
from fineduck.stages.ingest import inputs
from fineduck.store.shards import catalog
from fineduck.store.shards.catalog import Entry
from fineduck.store.workspace import Workspace


def _lost(workspace: Workspace, entry: Entry) -> dict[int, Path]:
    """Return the number of each of the input's shards that has a lost file, with that file."""
    return {
        number: path
        for number, shard in enumerate(entry.stored)
        for part in ("skipped", "documents")
        if (path := shard.file(workspace, part)) in workspace.lost
        and not catalog.is_sound(workspace, path)
    }


def readings(workspace: Workspace) -> Iterator[tuple[list[Entry], frozenset[int] | None]]:
    """Yield inputs and the shards to extract from them, or None for all, until none is lost.

    The caller extracts before it asks for the next, since two inputs may hold the same records.
    """
    if not workspace.lost:
        return
    obstacles: dict[str, str] = {}
    for corpus in ("crawl", "reference"):
        serial = catalog.next_serial(workspace)
        if packed := [
            replace(entry.unread(), serial=serial)
            for entry in catalog.entries(workspace).values()
            if entry.pack and entry.corpus == corpus and _lost(workspace, entry)
            if _state_of(entry, obstacles)
        ]:
            yield packed, None
    for entry in catalog.entries(workspace).values():
        if not entry.pack and (lost := _lost(workspace, entry)):
            if (state := _state_of(entry, obstacles)) == "same records":
                yield [entry], frozenset(lost)
            elif state:
                yield [replace(entry.unread(), serial=catalog.next_serial(workspace))], None
    for key, entry in catalog.entries(workspace).items():
        for path in _lost(workspace, entry).values() if key in obstacles else ():
            location = files.printable(entry.location)
            raise FineduckError(
                f"{path} {workspace.lost[path]}, and its input {location} {obstacles[key]}. "
                f"To do without its documents, run `fineduck forget {location}`."
            )


def _state_of(
    entry: Entry, obstacles: dict[str, str]
) -> Literal["same records", "same file"] | None:
    """If the input can no longer give its documents, note why among the `obstacles`."""
    try:
        if not files.is_remote(entry.location) and inputs.has_same_records(entry):
            return "same records"
        # If the same bytes give other records, a newer fineduck reads them differently.
        if inputs.has_same_bytes(entry):
            return "same file"
        name = "To take it as it is now, name it to `fineduck ingest`"
        obstacles[entry.key] = f"has changed since. Put the old one back. {name}"
    except InputError:
        problem = "cannot be read" if os.path.exists(entry.location) else "is gone"
        obstacles[entry.key] = f"{problem}. Put it back, or name a copy of it to `fineduck ingest`"
    return None
