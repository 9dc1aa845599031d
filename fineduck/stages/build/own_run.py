"""Runs one of the user's models, whose columns are known only now, into a folder of its own."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import duckdb

from fineduck.base import storage
from fineduck.config import languages
from fineduck.dbt import manifest, project
from fineduck.dbt.project import Node
from fineduck.stages.build import own_project
from fineduck.store import database, own_models, tables
from fineduck.store.database import Connection
from fineduck.store.shards import listing
from fineduck.store.workspace import Workspace


def described(connection: Connection, workspace: Workspace, given: str) -> Node:
    """`given` is the JSON of the model as dbt compiled it."""
    model = json.loads(given)
    # Without the database's name, the SQL also runs in `warehouse.duckdb`.
    code = model["sql"].replace('"memory".', "")
    code = re.sub(r";(?=(?:\s*--[^\n]*)*\s*$)", "", code)
    name, parents = model["name"], sorted(set(map(manifest.table_name, model["parents"])))
    try:
        # Alone first, so that an error at its end is not blamed on our bracket.
        if len(connection.extract_statements(code)) != 1:
            raise own_project.sql_fault(workspace, name, code, "a model is one select. Split it")
        found = connection.execute(f"describe select * from ({code}\n)").fetchall()
    except duckdb.Error as error:
        raise own_project.sql_fault(workspace, name, code, str(error)) from None
    if model.get("is_renamed"):
        problem = "a model is named by its file, so it takes no alias or schema. Rename the file"
        raise own_project.sql_fault(workspace, name, code, problem)
    for table in _unreferenced(code, parents):
        problem = f"""write {{{{ ref('{table}') }}}} for "{table}", so that it is built first"""
        raise own_project.sql_fault(workspace, name, code, problem)
    columns = [
        (
            "language" if column.lower() == "language" else column,
            # DuckDB would write these to Parquet as doubles, and `sum` gives them.
            re.sub(r"\bU?HUGEINT\b", "DECIMAL(38,0)", kind),
            model["columns"].get(column, ""),
        )
        for column, kind, *_ in found
    ]
    # A query has the tables and shards at hand, but no seed or setting.
    readable = {
        *project.models(),
        *workspace.own_models(),
        *(f"workspace.{each}" for each in listing.SOURCES),
    }
    # A view of no one language would show a model that reads it only the languages being built.
    is_view = (
        model["materialized"] == "view"
        and readable.issuperset(parents)
        and any(column == "language" for column, *_ in columns)
    )
    return Node(
        name=name,
        kind=own_models.KIND,
        path=f"models/{workspace.own_models()[name]}",
        description=model["description"],
        columns=columns,
        materialized="view" if is_view else "per_language",
        tags=[],
        parents=parents,
        code=f"{code}\n",
    )


def _unreferenced(code: str, parents: Collection[str]) -> Iterator[str]:
    """A table named without `ref` would be read as the build before left it."""
    import sqlglot
    from sqlglot.optimizer.scope import traverse_scope

    with suppress(sqlglot.errors.SqlglotError):
        for scope in traverse_scope(sqlglot.parse_one(code, "duckdb")):
            for table in scope.tables:
                name = table.name.lower()
                is_step = name in map(str.lower, scope.cte_sources)
                if (
                    table.db in {"", "main"}
                    and name.isidentifier()
                    and not is_step
                    and name not in parents
                ):
                    yield name


def write(
    connection: Connection,
    workspace: Workspace,
    model: Node,
    selected: Collection[str],
    target: Path,
) -> None:
    """Write the rows as `per_language` does. The SQL starts on line 1, so errors name its lines."""
    columns = {name: f"{database.quoted(name)}::{kind}" for name, kind in model.types.items()}
    options = "format parquet"
    if "language" in columns:
        columns["language"] = "coalesce(language::varchar, 'null')"
        options += ", partition_by (language), write_partition_columns true"
    listed = ", ".join(f"{value} as {database.quoted(name)}" for name, value in columns.items())
    query = f"select {listed} from ({model.code})"
    try:
        connection.execute(f"copy ({query}) to {database.literal(target)} ({options})")
    except duckdb.Error as error:
        raise own_project.sql_fault(workspace, model.name, model.code, str(error)) from None
    for partition in sorted(target.glob("*=*")):
        label = partition.name.partition("=")[2]
        if label not in selected and not languages.is_label(label):
            problem = (
                f'its column "language" holds {label[:40]}, which is no label such as swh_Latn. '
                "Leave out such rows, or rename the column"
            )
            raise own_project.sql_fault(workspace, model.name, model.code, problem)


def store(model: Node, folder: Path) -> None:
    storage.write_json(folder / tables.MODEL_FILE, asdict(model))
