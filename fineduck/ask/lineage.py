"""A column traced through the models' SQL to the sources and seeds."""

from dataclasses import dataclass
from typing import Literal

from fineduck import project
from fineduck.ask.column_inputs import Query
from fineduck.build import database, sources
from fineduck.build.shards import Shards
from fineduck.errors import FineduckError, suggestion
from fineduck.workspace import Workspace


@dataclass(frozen=True)
class Column:
    """`name` and `inputs` read TABLE.COLUMN, with `workspace.` before a source."""

    name: str
    kind: Literal["model", "seed", "source"]
    inputs: list[str]


class Tracer:
    """Rules are rows that become SQL, so the workspace's own rules show in a column's inputs."""

    def __init__(self, workspace: Workspace, with_conditions: bool = False) -> None:
        self._with_conditions = with_conditions
        entries = project.described("models") | project.described("seeds")
        self._schema = {
            "main": {name: project.column_types(entry) for name, entry in entries.items()},
            "workspace": project.source_columns(),
        }
        self._queries: dict[str, Query] = {}
        self._connection = database.connect(workspace)
        sources.attach(self._connection, Shards(workspace), [])

    def trace(self, name: str) -> list[Column]:
        """Return the column and all that it is computed from, nearest first."""
        found: dict[str, Column] = {}
        waiting = [self._checked(name)]
        for each in waiting:
            if each not in found:
                found[each] = self.column(each)
                waiting += found[each].inputs
        return list(found.values())

    def _checked(self, name: str) -> str:
        table, _, column = name.strip().lower().rpartition(".")
        known = self._schema["main"] | {
            f"workspace.{source}": types for source, types in self._schema["workspace"].items()
        }
        if not table:
            holders = [f"{each}.{column}" for each in known if column in known[each]]
            example = min(holders, key=len, default="verdicts.weight")
            raise FineduckError(f"name a table and a column, as in {example}.")
        if table not in known:
            raise FineduckError(f"there is no table {table}. {suggestion(table, known)}")
        if column not in known[table]:
            raise FineduckError(
                f"{table} has no column {column}. {suggestion(column, known[table])}"
            )
        return f"{table}.{column}"

    def column(self, name: str) -> Column:
        table, _, column = name.rpartition(".")
        if table not in project.model_files():
            return Column(name, "seed" if table in self._schema["main"] else "source", [])
        if table not in self._queries:
            model = project.render(table, lambda sql: self._connection.execute(sql).fetchall())
            self._queries[table] = Query(model.sql, self._schema, self._with_conditions)
        inputs = self._queries[table].inputs(column)
        return Column(
            name, "model", sorted(".".join(each).removeprefix("main.") for each in inputs)
        )
