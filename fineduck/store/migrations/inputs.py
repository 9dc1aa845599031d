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
    entries = [each for file in files.values() for each in file.get("inputs", {"": file}).values()]
    home = os.path.realpath(_earlier_folder(workspace) or workspace.folder)
    for entry in entries:
        if entry.get("relative") is None and not is_remote(entry["location"]):
            entry["relative"] = os.path.relpath(entry["location"], home)
        # What --only-language discarded by py3langid stays discarded, so a build needs no input.
        extraction = entry["extraction"]
        if extraction.get("identifier", "").startswith("py3langid"):
            extraction["identifier"] = identification.version_of(workspace)
    for path, file in files.items():
        workspace.ledger.write_json(path, file)


def _stored(workspace: Workspace) -> dict[Path, Fields]:
    """Return each file's content, from the ledger's copy if it is damaged."""
    ledger, found = workspace.ledger, {}
    for folder in (workspace.documents / "inputs", workspace.documents / "unfinished"):
        for path in sorted({*folder.glob("*.json"), *ledger.paths(folder)}):
            if ledger.problem(path) and (copy := ledger.record_of(path).get("copy")):
                ledger.write_text(path, copy)
            # One that cannot be read stays as it is, for `fineduck check` to find.
            with suppress(FineduckError):
                if catalog.FILE_NAME.fullmatch(path.name) and catalog.read(path):
                    found[path] = storage.read_json(path)
    return found


def _earlier_folder(workspace: Workspace) -> Path | None:
    """The workspace may have moved already. Its views still name the folder where it was."""
    with suppress(duckdb.Error), duckdb.connect(workspace.warehouse, read_only=True) as connection:
        views = connection.execute("select sql from duckdb_views() where schema_name = 'workspace'")
        text = " ".join(sql for (sql,) in views.fetchall())
        if named := re.search(r"'((?:[^']|'')*)/signals/[0-9a-f]{32}-", text):
            return Path(named[1].replace("''", "'"))
    return None
