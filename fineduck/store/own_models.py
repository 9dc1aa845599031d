"""The user's own models as they were last built. Reading them needs no dbt, and no sound file."""

from collections.abc import Collection, Mapping
from pathlib import Path

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.graphs import ancestors
from fineduck.dbt import project
from fineduck.dbt.project import Node
from fineduck.store import database, tables
from fineduck.store.database import Connection
from fineduck.store.workspace import Workspace

# The kind of a node whose code is what dbt compiled.
KIND = "own"


def built(workspace: Workspace, staged: Mapping[str, Path] = {}) -> dict[str, Node]:
    folders = [*sorted(workspace.tables.glob("*/")), *staged.values()]
    stored = filter(None, (storage.read_json(folder / tables.MODEL_FILE) for folder in folders))
    return {each["name"]: Node(**each) for each in stored if each["name"] not in project.models()}


def columns(
    workspace: Workspace, staged: Mapping[str, Path] = {}
) -> dict[str, dict[str, str] | None]:
    """Return each model's columns, or None for one that is not built."""
    known = built(workspace, staged)
    return {name: known[name].types if name in known else None for name in workspace.own_models()}


def sql_of(connection: Connection, model: Node) -> str:
    return model.code if model.kind == KIND else database.rendered(connection, model)


def read_by(condition: str) -> list[str]:
    # sqlglot is slow to load, and most workspaces have no condition.
    from fineduck.config.conditions import models_read

    return models_read(condition)


def read_by_rules(workspace: Workspace) -> list[str]:
    conditions = workspace.settings.remove_where.values()
    return sorted({name for condition in conditions for name in read_by(condition)})


def spans_languages(models: Mapping[str, Node], names: Collection[str]) -> bool:
    """Whether one of these has rows of no one language, which any language's documents may change."""
    return any("language" not in models[name].types for name in names if name in models)


def require_no_circle(workspace: Workspace, own: Mapping[str, Node], read: Collection[str]) -> None:
    graph = {name: model.parents for name, model in (project.models() | dict(own)).items()}
    for name in sorted(ancestors(graph, read) & own.keys()):
        for parent in graph[name]:
            if parent not in own and project.RULES_MODEL in ancestors(graph, [parent]):
                raise FineduckError(
                    f"{workspace.models / workspace.own_models()[name]} feeds a rule, so it cannot "
                    f"read {parent}, which comes after the rules. Read signals or documents instead."
                )
