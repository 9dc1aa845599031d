"""Tells whether `report.html` is what drawing it again would give."""

from contextlib import suppress
from pathlib import Path

from fineduck.base import storage
from fineduck.dbt import runner
from fineduck.store import ablations, audit, labels, ledger
from fineduck.store.workspace import Workspace


def of_sources(workspace: Workspace, outdated: list[str], plotly: Path) -> str:
    """The caller holds the lock and has mended the workspace, so the ledger describes its files."""
    stored = {
        name: [state and state["checksum"] for state in states]
        for folder in (*audit.DATA, "ablations")
        for name, states in workspace.ledger.records(folder).items()
    }
    own = sorted(
        path
        for path in Path(__file__).parent.rglob("*.*")
        if path.suffix in {".py", ".sql", ".js", ".css", ".html"}
    )
    program = (ledger.writer(), runner.version(), list(map(storage.checksum, [*own, plotly])))
    queries = (labels.query(workspace), ablations.query(workspace))
    return storage.fingerprint(workspace.folder.name, outdated, stored, queries, program)


def _path(workspace: Workspace) -> Path:
    return workspace.state / "report-stamp"


def _with_page(workspace: Workspace, sources: str) -> str:
    recorded = workspace.ledger.record_of(workspace.report).get("checksum")
    return storage.fingerprint(sources, recorded, storage.checksum(workspace.report))


def is_current(workspace: Workspace, sources: str) -> bool:
    with suppress(OSError):
        return _path(workspace).read_bytes() == _with_page(workspace, sources).encode()
    return False


def record(workspace: Workspace, sources: str) -> None:
    storage.write_text(_path(workspace), _with_page(workspace, sources))
