"""The part of dbt's manifest that fineduck reads. Run as a module, it prints the packaged one's."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.dbt import runner

# Raise it when `_node` changes.
_SHAPE = 2
Manifest = dict[str, Any]


class ParseError(FineduckError):
    """dbt cannot read a project; the message is dbt's."""


def whole(project: Path) -> Any:
    """Return dbt's own manifest."""
    with tempfile.TemporaryDirectory(prefix="fineduck-") as scratch:
        variables = runner.environment(project, Path(scratch), Path(scratch))
        outcome = runner.run(["parse", "--no-write-json"], variables)
    if not outcome.success:
        raise ParseError(str(outcome.exception))
    return outcome.result


def parse(project: Path) -> Manifest:
    parsed = whole(project)
    nodes = [*parsed.nodes.values(), *parsed.sources.values()]
    return {
        "nodes": [_node(node) for node in nodes if node.resource_type != "operation"],
        # Macros under `macros/build/` drive dbt itself and are no part of any model.
        "macros": [
            macro.macro_sql
            for macro in parsed.macros.values()
            if macro.package_name == "fineduck" and "build" not in Path(macro.path).parts
        ],
    }


def table_name(unique_id: str) -> str:
    """Sources are named `workspace.<table>`."""
    return unique_id.split(".", 2)[2]


def _node(node: Any) -> dict[str, Any]:
    return {
        "name": node.name,
        "kind": str(node.resource_type),
        "path": node.original_file_path,
        "description": node.description,
        "columns": [
            (each.name, each.data_type, each.description) for each in node.columns.values()
        ],
        "registered": node.config.meta.get("registered", {}),
        "empty_without": node.config.meta.get("empty_without", []),
        "materialized": getattr(node.config, "materialized", None),
        "tags": sorted(node.tags),
        "parents": sorted(map(table_name, node.depends_on_nodes)),
        "code": getattr(node, "raw_code", ""),
    }


def remembered(make: Callable[[], Manifest], *made_from: object) -> Manifest:
    path = runner.cached("json", _SHAPE, *made_from)
    with suppress(OSError, ValueError):
        return dict(json.loads(path.read_bytes()))
    made = make()
    with suppress(OSError):
        storage.write_json(path, made)
    return made


@cache
def packaged() -> Manifest:
    return remembered(_parse_apart)


def _parse_apart() -> Manifest:
    """In a process of its own, since this one may be dbt, which cannot run within itself."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise FineduckError(f"dbt cannot read {runner.FOLDER}: {done.stderr.strip()[-600:]}")
    return dict(json.loads(done.stdout.splitlines()[-1]))


if __name__ == "__main__":
    try:
        print(json.dumps(parse(runner.FOLDER)))
    except ParseError as error:
        sys.exit(str(error))
