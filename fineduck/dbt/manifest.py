"""dbt's manifest, parsed once for each version of the project, and the part that fineduck reads."""

import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from fineduck.base.errors import FineduckError
from fineduck.dbt import runner
from fineduck.udfs.runtime.cache import cached

Manifest = dict[str, Any]
_PARTIAL_PARSE = "partial_parse.msgpack"
_unpacked: list[Any] = []


class ParseError(FineduckError):
    """dbt cannot read a project; the message is dbt's."""


def parse(project: Path, target: Path) -> Any:
    """Return dbt's own manifest."""
    outcome = runner.run(["parse", "--no-write-json"], project, target, target)
    if not outcome.success:
        raise ParseError(str(outcome.exception))
    return outcome.result


def summary(parsed: Any) -> Manifest:
    """Return plain values, which can be read without importing dbt."""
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


@cache
def packaged() -> Manifest:
    return cached("dbt-summary", runner.version(), lambda: dict(_parsed()["summary"]))


def for_invocation() -> Any:
    """Return a new copy of dbt's own manifest, since an invocation writes into it."""
    if _unpacked:
        return _unpacked.pop()
    runner.load()
    from dbt.contracts.graph.manifest import Manifest as Whole

    return Whole.from_msgpack(_parsed()["packed"])


def unpack_ahead() -> None:
    _unpacked[:] = [for_invocation()]


def prime(target: Path) -> Path:
    """Fill a target folder so that dbt parses only the files that differ from the packaged ones."""
    target.mkdir(parents=True, exist_ok=True)
    (target / _PARTIAL_PARSE).write_bytes(_parsed()["packed"])
    return target


@cache
def _parsed() -> dict[str, Any]:
    return cached("dbt-parse", (runner.version(), runner.FOLDER), _parse_in_subprocess)


def _parse_in_subprocess() -> dict[str, Any]:
    """This process may be dbt, which cannot run within itself."""
    with tempfile.TemporaryDirectory(prefix="fineduck-") as scratch:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__, scratch],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise FineduckError(f"dbt cannot read {runner.FOLDER}: {done.stderr.strip()[-600:]}")
        packed = Path(scratch, _PARTIAL_PARSE).read_bytes()
    return {"summary": json.loads(done.stdout.splitlines()[-1]), "packed": packed}


if __name__ == "__main__":
    try:
        print(json.dumps(summary(parse(runner.FOLDER, Path(sys.argv[1])))))
    except ParseError as error:
        sys.exit(str(error))
