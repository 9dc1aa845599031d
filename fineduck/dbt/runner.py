"""The dbt project's files, and dbt run on them in this process, writing nothing beside them."""

import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import platformdirs

from fineduck.base import storage
from fineduck.dbt import savings

_PACKAGE = Path(__file__).parents[1]
FOLDER = _PACKAGE / "dbt_project" if (_PACKAGE / "dbt_project").exists() else _PACKAGE.parent
_PARSED = "partial_parse.msgpack"


@cache
def version() -> str:
    """Return a fingerprint that changes with any model, macro or test."""
    patterns = ("*.yml", "models/**/*.*", "macros/**/*.sql", "seeds/*.yml", "tests/dbt/*.sql")
    paths = sorted(path for pattern in patterns for path in FOLDER.glob(pattern))
    return storage.fingerprint(
        [
            (str(path.relative_to(FOLDER)), path.read_text("utf-8"))
            for path in paths
            if path.name[0] != "."
        ]
    )


def cached(name: str, *made_from: object) -> Path:
    """Parsing takes seconds, so what it gives is kept in the user's cache."""
    key = storage.fingerprint(version(), metadata.version("dbt-core"), made_from)
    return platformdirs.user_cache_path("fineduck") / f"dbt-{key}.{name}"


@cache
def libraries() -> list[str]:
    """Return the versions that dbt's own objects and compiled code depend on."""
    names = (
        "dbt-core",
        "dbt-common",
        "dbt-adapters",
        "dbt-duckdb",
        "duckdb",
        "mashumaro",
        "jinja2",
    )
    return [sys.version, *map(metadata.version, names)]


@cache
def _remembered() -> savings.Remembered:
    name = f"dbt-{storage.fingerprint(libraries())}.marshal"
    return savings.Remembered(platformdirs.user_cache_path("fineduck") / name)


@cache
def load() -> None:
    with savings.while_importing(_remembered()):
        import dbt.adapters.duckdb
        import dbt.cli.main
        import dbt.task.build  # noqa: F401


def saving() -> AbstractContextManager[None]:
    return savings.while_running(_remembered())


def environment(project: Path, target: Path, logs: Path) -> dict[str, str]:
    return {
        "DBT_PROJECT_DIR": str(project),
        "DBT_PROFILES_DIR": str(FOLDER),
        "DBT_TARGET_PATH": str(target),
        "DBT_LOG_PATH": str(logs),
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
        "DBT_VERSION_CHECK": "false",
        "DO_NOT_TRACK": "1",
    }


def run(arguments: Sequence[str], variables: Mapping[str, str], manifest: Any = None) -> Any:
    """Run dbt quietly in an `environment`, and return its outcome. A `manifest` spares the parsing."""
    load()
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner

    target, parsed = Path(variables["DBT_TARGET_PATH"]), cached("msgpack", FOLDER)
    target.mkdir(exist_ok=True)
    if manifest is None:
        with suppress(OSError):
            shutil.copy(parsed, target / _PARSED)
    before = dict(os.environ)
    # The user's own dbt settings are meant for other projects.
    for name in [name for name in os.environ if name.startswith("DBT_")]:
        del os.environ[name]
    os.environ.update(variables)
    try:
        with saving():
            quiet = ["--log-level", "none", "--log-level-file", "warn"]
            outcome = dbtRunner(manifest).invoke([*arguments, *quiet])
    finally:
        DuckDBConnectionManager.close_all_connections()
        os.environ.clear()
        os.environ.update(before)

    _remembered().save()
    if manifest is None and not parsed.exists() and variables["DBT_PROJECT_DIR"] == str(FOLDER):
        with suppress(OSError), storage.replacing(parsed) as temporary:
            shutil.copy(target / _PARSED, temporary)
    if isinstance(outcome.exception, KeyboardInterrupt):
        raise KeyboardInterrupt
    return outcome
