"""Rewrites the catalog's entries of formats 1 and 2. The other steps read them, so this is first."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.messages import note
from fineduck.extract.io.files import is_remote
from fineduck.store.shards import catalog, identification
from fineduck.store.workspace import Workspace
from fineduck.udfs.language import BUILTIN

Fields = dict[str, Any]
_NEEDED = {"location", "options", "extraction"}
_FORMAT_1_CAVEAT = "and stored no opt-outs, licences or other columns"


def leave_py3langid(workspace: Workspace, start: int) -> None:
    """Format 1 called py3langid `builtin`."""
    if workspace.settings.lid == "py3langid" or (start == 1 and workspace.settings.lid == BUILTIN):
        workspace.change({"lid": BUILTIN})
        workspace.save_settings()
        if workspace.documents.exists():
            note(
                "The language identifier py3langid has been removed, so this workspace moves to "
                "builtin. The next `fineduck build` identifies its documents' languages again."
            )


def upgrade_entries(workspace: Workspace) -> None:
    files = _stored(workspace)
    entries = [entry for file in files.values() for entry in _entries(file)]
    home = os.path.realpath(_earlier_folder(workspace) or workspace.folder)
    applied = _applied_settings(workspace, [entry["options"] for entry in entries])
    for entry in entries:
        if entry.get("relative") is None and not is_remote(entry["location"]):
            entry["relative"] = os.path.relpath(entry["location"], home)
        # What --only-language discarded by py3langid stays discarded, so a build needs no input.
        if entry["extraction"].get("identifier", "").startswith("py3langid"):
            entry["extraction"]["identifier"] = identification.version_of(workspace)
        entry.setdefault("caveat", "" if entry.pop("has_rights", False) else _FORMAT_1_CAVEAT)
        entry.setdefault("settings", applied)
    for path, file in files.items():
        workspace.ledger.write_json(path, file)


def _applied_settings(workspace: Workspace, options: list[Fields]) -> Fields:
    """Entries did not record the settings. A value that no input has was saved and never applied."""
    settings = workspace.settings
    applied: Fields = {
        f"columns.{field}": column
        for field, column in settings.columns.items()
        if any(each.get("columns", {}).get(field) == column for each in options)
    }
    if settings.date_order and any(
        each.get("date_order") == settings.date_order for each in options
    ):
        applied["date_order"] = settings.date_order
    return applied


def _entries(file: Fields) -> list[Fields]:
    return list(file["inputs"].values()) if "inputs" in file else [file]


def _stored(workspace: Workspace) -> dict[Path, Fields]:
    """Return each file's content, from the ledger's copy if it is damaged."""
    ledger, found = workspace.ledger, {}
    for folder in (workspace.documents / "inputs", workspace.documents / "unfinished"):
        paths = {*folder.glob("*.json"), *ledger.paths(folder)}
        for path in sorted(path for path in paths if catalog.FILE_NAME.fullmatch(path.name)):
            if ledger.problem(path) and (copy := ledger.record_of(path).get("copy")):
                ledger.write_text(path, copy)
            # A file that cannot be read stays as it is, for `fineduck check` to find.
            with suppress(FineduckError, AttributeError):
                file = storage.read_json(path)
                if all(each.keys() >= _NEEDED for each in _entries(file)):
                    found[path] = file
    return found


def _earlier_folder(workspace: Workspace) -> Path | None:
    """The workspace may have moved already. Its views still name the folder where it was."""
    with suppress(duckdb.Error), duckdb.connect(workspace.warehouse, read_only=True) as connection:
        views = connection.execute("select sql from duckdb_views() where schema_name = 'workspace'")
        text = " ".join(sql for (sql,) in views.fetchall())
        if named := re.search(r"'((?:[^']|'')*)/signals/[0-9a-f]{32}-", text):
            return Path(named[1].replace("''", "'"))
    return None
