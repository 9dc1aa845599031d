"""What a workspace remembers of its mixes: what each plan was made from, and which it wrote."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.dbt import project
from fineduck.store import database
from fineduck.store.workspace import Workspace

SOURCE = "mix_languages"


def state(workspace: Workspace) -> Path:
    return workspace.state / "mix"


def _read(workspace: Workspace, name: str) -> dict[str, Any]:
    # The next mix writes a damaged file again, so it need not stop a query.
    with suppress(FineduckError):
        return storage.read_json(state(workspace) / f"{name}.json")
    return {}


def _put(workspace: Workspace, name: str, key: str, value: object) -> None:
    storage.write_json(state(workspace) / f"{name}.json", _read(workspace, name) | {key: value})


def store(workspace: Workspace, mix: str, rows: Sequence[dict[str, Any]]) -> None:
    _put(workspace, "plans", mix, rows)


def query(workspace: Workspace) -> str:
    types = project.source_types(SOURCE)
    rows = [row for rows in _read(workspace, "plans").values() for row in rows]
    return database.rows_query(types, [[row.get(name) for name in types] for row in rows])


def claim(workspace: Workspace, stamp: str) -> None:
    """A mix's manifest names no workspace, so the workspace records the stamps of its own."""
    _put(workspace, "written", stamp, True)


def has_claimed(workspace: Workspace, stamp: str) -> bool:
    return stamp in _read(workspace, "written")


def were_written(workspace: Workspace) -> bool:
    return bool(_read(workspace, "written"))
