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
    """Replace these inputs' entries. An entry is dropped if its new location has one already."""
    known = catalog.entries(workspace)
    catalog.change(
        workspace,
        {key: None if new.key != key and new.key in known else new for key, new in moves.items()},
    )


def follow(workspace: Workspace) -> None:
    """Update the location of each input that has moved with the workspace.

    An input outside the workspace that exists in both places may be a copy or another file, so it
    is left to the next ingest that names it. One that stayed behind gets a new relative path.
    """
    moved, moves = 0, {}
    for finished in (True, False):
        for entry, place in beside(workspace, catalog.entries(workspace, finished).values()):
            at_new, at_old = os.path.exists(place), os.path.exists(entry.location)
            if at_new and (not at_old or not str(entry.relative).startswith(os.pardir)):
                moved += at_new != at_old
                if finished:
                    moves[entry.key] = replace(entry, location=place)
                else:
                    catalog.save_unfinished(workspace, replace(entry, location=place))
                    catalog.drop_unfinished(workspace, [entry.key])
            elif at_old and not at_new and finished:
                moves[entry.key] = entry
        if finished:
            relocate(workspace, moves)
    if moved:
        note(f"{counted(moved, 'input')} moved with the workspace, and will be found there.")
