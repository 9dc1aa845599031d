"""The dbt project's files, and its models as SQL for work that cannot wait for dbt to start."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import yaml

from fineduck.storage import fingerprint

_PACKAGE = Path(__file__).parent
FOLDER = _PACKAGE / "dbt_project" if (_PACKAGE / "dbt_project").exists() else _PACKAGE.parent

RunQuery = Callable[[str], list[tuple[Any, ...]]]
_run_query: ContextVar[RunQuery] = ContextVar("run_query")


@dataclass(frozen=True)
class Model:
    sql: str
    is_view: bool
    parents: frozenset[str]


@cache
def model_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("models/**/*.sql"))}


def _yaml(path: Path) -> dict[str, Any]:
    return dict(yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


@cache
def described(kind: str) -> dict[str, dict[str, Any]]:
    """Return the YAML entry of each of the project's `models` or `seeds`, by name."""
    files = sorted(FOLDER.glob(f"{kind}/**/*.yml"))
    return {entry["name"]: entry for path in files for entry in _yaml(path).get(kind, [])}


@cache
def source_columns() -> dict[str, dict[str, str]]:
    """Return the type of each column of each source."""
    tables = _yaml(FOLDER / "models" / "staging" / "_sources.yml")["sources"][0]["tables"]
    return {table["name"]: column_types(table) for table in tables}


def column_types(entry: dict[str, Any]) -> dict[str, str]:
    return {column["name"]: column["data_type"] for column in entry["columns"]}


@cache
def version() -> str:
    """Return a fingerprint that changes with any model, macro or test."""
    patterns = ("*.yml", "models/**/*.*", "macros/**/*.sql", "seeds/*.yml", "tests/dbt/*.sql")
    paths = sorted(path for pattern in patterns for path in FOLDER.glob(pattern))
    return fingerprint(
        [(path.name, path.read_text("utf-8")) for path in paths if path.name[0] != "."]
    )


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined)
    environment.globals.update(execute=True, run_query=lambda query: _run_query.get()(query))
    # Macros under `macros/build/` drive dbt itself and are no part of any model.
    text = "\n".join(path.read_text("utf-8") for path in sorted(FOLDER.glob("macros/*.sql")))
    module = environment.from_string(text).module
    environment.globals.update({key: value for key, value in vars(module).items() if key[0] != "_"})
    return environment


def macro(name: str, *arguments: object) -> str:
    function: Any = _environment().globals[name]
    return str(function(*arguments))


@cache
def _template(name: str) -> jinja2.Template:
    return _environment().from_string(model_files()[name].read_text("utf-8"))


def render(name: str, run_query: RunQuery = lambda _: []) -> Model:
    """Render a model as dbt does. Sources are named `workspace.<table>`."""
    parents: set[str] = set()
    config: dict[str, object] = {}

    def relation(*parts: str) -> str:
        parents.add(".".join(parts))
        return ".".join(parts)

    def configure(**values: object) -> str:
        config.update(values)
        return ""

    _run_query.set(run_query)
    sql = _template(name).render(ref=relation, source=relation, config=configure)
    return Model(sql, config.get("materialized") == "view", frozenset(parents))


@cache
def view_names() -> list[str]:
    files = model_files().items()
    return [name for name, path in files if "materialized='view'" in path.read_text("utf-8")]


def ablation_views() -> list[str]:
    return [name for name, path in model_files().items() if path.parent.name == "ablation"]


def built_tables() -> list[str]:
    """Return the models that `fineduck build` stores; those under `on_demand/` it leaves alone."""
    files = model_files().items()
    return [
        name
        for name, path in files
        if name not in view_names() and "on_demand" not in path.relative_to(FOLDER).parts
    ]
