"""Brings a workspace of an earlier format up to date.

A step replaces whole files, and skips those that it has done, so a killed migration goes on.
"""

import os
from collections.abc import Callable, Sequence

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import note
from fineduck.config.settings import FORMAT
from fineduck.store import audit
from fineduck.store.migrations import format_2, format_3, inputs
from fineduck.store.queries import warehouse
from fineduck.store.workspace import Workspace

# The steps that lead to each format from the one before.
STEPS: dict[int, Sequence[Callable[[Workspace], None]]] = {2: format_2.STEPS, 3: format_3.STEPS}
# This file exists while a migration is under way, and names the format that it started from.
MARK = "migration.json"


def opened(workspace: Workspace) -> Workspace:
    """Return the workspace, which must exist, in the current format."""
    is_there = workspace.settings_file.is_file()
    if not is_there or (
        workspace.stored_format == FORMAT and not (workspace.folder / MARK).exists()
    ):
        return workspace.require()
    format_3.rename_own_rules(workspace)
    workspace.require()
    if not os.access(workspace.folder, os.W_OK):
        raise FineduckError(
            f"{workspace.folder} is from an earlier fineduck and must be migrated, but cannot be "
            "written to. Open a copy of it."
        )
    with workspace.lock():
        _migrate(workspace)
    return workspace


def _migrate(workspace: Workspace) -> None:
    mark = workspace.folder / MARK
    start = storage.read_json(mark).get("from", workspace.stored_format)
    if workspace.signals.exists():
        note(f"Migrating {workspace.folder} from format {start} to {FORMAT}.")
    storage.write_json(mark, {"from": start})
    # First, so that an earlier fineduck refuses a workspace that is half migrated.
    workspace.change({"format": FORMAT})
    workspace.save_settings()
    inputs.leave_py3langid(workspace, start)
    inputs.upgrade_entries(workspace)
    for target in range(start + 1, FORMAT + 1):
        for step in STEPS.get(target, ()):
            step(workspace)
    is_sound = not (audit.faults(workspace, audit.DATA) or any(audit.unrecorded(workspace)))
    if workspace.signals.exists() and is_sound:
        warehouse.refresh(workspace)
    mark.unlink()
