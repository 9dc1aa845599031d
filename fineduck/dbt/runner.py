"""The dbt project's files, and dbt run on them in this process, writing nothing beside them."""

import logging
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any

from fineduck.base import storage
from fineduck.base.code import PACKAGE

FOLDER = PACKAGE / "dbt_project" if (PACKAGE / "dbt_project").exists() else PACKAGE.parent
# dbt holds its flags, adapter and log in globals, so threads take turns.
TURN = threading.RLock()


@cache
def version() -> str:
    """Return a fingerprint that changes with any model, macro or test."""
    patterns = ("*.yml", "models/**/*.*", "macros/**/*.sql", "seeds/*.yml", "tests/dbt/*.sql")
    paths = sorted(path for each in patterns for path in FOLDER.glob(each) if path.name[0] != ".")
    return storage.fingerprint(
        [(path.relative_to(FOLDER), path.read_text("utf-8")) for path in paths]
    )


@cache
def load() -> None:
    """Import dbt, which takes seconds, so that a caller can do it while it waits."""
    with TURN:
        import dbt.adapters.duckdb
        import dbt.cli.main
        import dbt.task.build  # noqa: F401


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Hide the user's `DBT_` variables, which are meant for other projects, and put them back."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("DBT_")}
    # On a full disk, logging would print a traceback for each line that dbt cannot log.
    was_raising, logging.raiseExceptions = logging.raiseExceptions, False
    try:
        yield
    finally:
        logging.raiseExceptions = was_raising
        os.environ.update(hidden)


def run(
    arguments: Sequence[str], project: Path, target: Path, logs: Path, manifest: Any = None
) -> Any:
    """Run dbt quietly, and return its outcome. A `manifest` spares the parsing."""
    load()
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner

    from fineduck.dbt import templates

    flags = [
        *("--project-dir", project, "--profiles-dir", FOLDER),
        *("--target-path", target, "--log-path", logs),
        *("--log-level", "none", "--log-level-file", "warn"),
        *("--no-send-anonymous-usage-stats", "--no-version-check"),
    ]
    # Only the packaged project has a manifest ready, so a user's models never fill the cache.
    with TURN, _undisturbed(), templates.cached_in_dbt() if manifest else nullcontext():
        try:
            outcome = dbtRunner(manifest).invoke([*arguments, *map(str, flags)])
        finally:
            DuckDBConnectionManager.close_all_connections()
    if isinstance(outcome.exception, KeyboardInterrupt):
        raise KeyboardInterrupt
    return outcome
