"""Finds a workspace's inputs again when they have moved along with it."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from fineduck.base.messages import counted, note
from fineduck.store.shards import catalog
from fineduck.store.shards.catalog import Entry
from fineduck.store.workspace import Workspace


def beside(workspace: Workspace, entries: Iterable[Entry]) -> Iterator[tuple[Entry, str]]:
    """Yield where each input would be had it moved with the workspace, if that is elsewhere."""
    home = os.path.realpath(workspace.folder)
    for entry in entries:
        if entry.relative is None:
            continue
        # Following links is slow, and most workspaces have not moved.
        place = os.path.normpath(os.path.join(home, entry.relative))
        if place != entry.location and (place := os.path.realpath(place)) != entry.location:
            yield entry, place


def relocate(workspace: Workspace, moves: Mapping[str, Entry]) -> None:
    """Give the finished inputs of these keys their new records, unless the new place has one."""
    known = catalog.entries(workspace)
    catalog.change(
        workspace,
        {key: None if new.key != key and new.key in known else new for key, new in moves.items()},
    )


def follow(workspace: Workspace) -> None:
    """An input that is in both places has been copied, or is another file: ingest tells which."""
    moved, moves = 0, {}
    for finished in (True, False):
        for entry, place in beside(workspace, catalog.entries(workspace, finished).values()):
            is_here, is_there = os.path.exists(place), os.path.exists(entry.location)
            if is_here and (not is_there or not str(entry.relative).startswith(os.pardir)):
                moved += is_here != is_there
                if finished:
                    moves[entry.key] = replace(entry, location=place)
                else:
                    catalog.save(workspace, replace(entry, location=place), finished=False)
                    catalog.drop_unfinished(workspace, [entry.key])
            elif is_there and not is_here and finished:
                moves[entry.key] = entry
        if finished:
            relocate(workspace, moves)
    if moved:
        note(f"{counted(moved, 'input')} moved with the workspace, and will be found there.")
