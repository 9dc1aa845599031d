"""Runs dbt in this process, on the packaged project, writing nothing beside it."""

import errno
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import platformdirs

from fineduck import project, storage
from fineduck.build.session import Session
from fineduck.errors import FineduckError, is_full_disk
from fineduck.workspace import Workspace

_PARSED = "partial_parse.msgpack"


def environment(workspace: Workspace, target: Path) -> dict[str, str]:
    return {
        "DBT_PROJECT_DIR": str(project.FOLDER),
        "DBT_PROFILES_DIR": str(project.FOLDER),
        "DBT_TARGET_PATH": str(target),
        "DBT_LOG_PATH": str(workspace.state / "logs"),
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
        "DBT_VERSION_CHECK": "false",
        "DO_NOT_TRACK": "1",
        "FINEDUCK_WORKSPACE": str(workspace.folder),
    }


def invoke(session: Session, arguments: Sequence[str]) -> Path:
    """Run dbt quietly and return its target folder, or raise with the first failure."""
    target = session.folder / "target"
    target.mkdir()
    # Parsing takes seconds and is the same for every workspace.
    version = storage.fingerprint(project.version(), project.FOLDER, metadata.version("dbt-core"))
    parsed = platformdirs.user_cache_path("fineduck") / f"dbt-{version}.msgpack"
    with suppress(OSError):
        shutil.copy(parsed, target / _PARSED)

    before = dict(os.environ)
    # The user's own dbt settings are meant for other projects.
    for name in [name for name in os.environ if name.startswith("DBT_")]:
        del os.environ[name]
    os.environ.update(environment(session.workspace, target))
    try:
        outcome = _run(session, [*arguments, "--log-level", "none", "--log-level-file", "info"])
    finally:
        os.environ.clear()
        os.environ.update(before)

    if not parsed.exists():
        with suppress(OSError), storage.replacing(parsed) as temporary:
            shutil.copy(target / _PARSED, temporary)
    if isinstance(outcome.exception, KeyboardInterrupt):
        raise KeyboardInterrupt
    if not outcome.success:
        raise _failure(session.workspace, outcome)
    return target


def _run(session: Session, arguments: list[str]) -> Any:
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner

    from fineduck.build.plugin import Plugin

    Plugin.session = session
    try:
        return dbtRunner().invoke(arguments)
    finally:
        Plugin.session = None
        DuckDBConnectionManager.close_all_connections()


def _failure(workspace: Workspace, outcome: Any) -> Exception:
    failed = [
        each for each in getattr(outcome.result, "results", []) if each.status in {"error", "fail"}
    ]
    message = " ".join(str(failed[0].message if failed else outcome.exception).split())
    if is_full_disk(message):
        return OSError(errno.ENOSPC, message)
    if "Out of Memory" in message:
        return FineduckError(
            "the build ran out of memory. Raise --memory-limit, or build fewer languages at a time."
        )
    place = f" at {failed[0].node.name}" if failed else ""
    return FineduckError(
        f"the build failed{place}, and the tables are as they were: {message[:400]} "
        f"(more in {workspace.state / 'logs' / 'dbt.log'})"
    )
