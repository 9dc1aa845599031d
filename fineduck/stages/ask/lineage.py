"""A column traced through the models' SQL to the sources and seeds."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sqlglot.errors import SqlglotError

from fineduck.base.errors import FineduckError, suggestion
from fineduck.base.messages import note
from fineduck.base.text_tables import WIDTH, Lines
from fineduck.dbt import project
from fineduck.sources import all as sources
from fineduck.stages.ask.column_inputs import Query
from fineduck.store import database, own_models
from fineduck.store.queries import rule_columns
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace


@dataclass(frozen=True)
class Column:
    """`name` and `inputs` read TABLE.COLUMN, with `workspace.` before a source."""

    name: str
    kind: Literal["model", "seed", "source"]
    inputs: list[str]


class Lineage(list[Column]):
    def __repr__(self) -> str:
        return "\n".join(_lines(self))


class Tracer:
    """Some models' SQL is generated from the rules, so a column's inputs depend on the workspace."""

    def __init__(self, workspace: Workspace, with_conditions: bool = False) -> None:
        self._with_conditions = with_conditions
        self._workspace = workspace
        self._models = project.models() | own_models.built(workspace)
        self._schema = {
            "main": {
                name: each.types for name, each in (self._models | project.nodes("seed")).items()
            },
            "workspace": {name: each.types for name, each in project.nodes("source").items()},
        }
        for name, more in rule_columns.by_table(workspace).items():
            for tables in self._schema.values():
                tables[name] = tables[name] | more
        # sqlglot puts every name in lower case.
        for name, types in self._schema["main"].items():
            self._schema["main"][name] = {column.lower(): kind for column, kind in types.items()}
        self._queries: dict[str, Query] = {}
        self._connection = database.connect(workspace)
        sources.attach(self._connection, Shards(workspace), [])

    def trace(self, name: str) -> Lineage:
        """Return the column and all that it is computed from, nearest first."""
        found: dict[str, Column] = {}
        waiting = [self._checked(name)]
        for each in waiting:
            if each not in found:
                found[each] = self.column(each)
                waiting += found[each].inputs
        return Lineage(found.values())

    def _checked(self, name: str) -> str:
        table, _, column = name.strip().lower().rpartition(".")
        known = self._schema["main"] | {
            f"workspace.{source}": types for source, types in self._schema["workspace"].items()
        }
        if not table:
            holders = [f"{each}.{column}" for each in known if column in known[each]]
            example = min(holders, key=len, default="verdicts.weight")
            raise FineduckError(f"name a table and a column, as in {example}.")
        if table in self._workspace.own_models().keys() - known.keys():
            raise FineduckError(f"the table {table} is not built yet. Run `fineduck build`.")
        if table not in known:
            raise FineduckError(f"there is no table {table}. {suggestion(table, known)}")
        if column not in known[table]:
            raise FineduckError(
                f"{table} has no column {column}. {suggestion(column, known[table])}"
            )
        return f"{table}.{column}"

    def column(self, name: str) -> Column:
        table, _, column = name.rpartition(".")
        if table not in self._models:
            return Column(name, "seed" if table in self._schema["main"] else "source", [])
        try:
            if table not in self._queries:
                sql = own_models.sql_of(self._connection, self._models[table])
                self._queries[table] = Query(sql, self._schema, self._with_conditions)
            inputs = self._queries[table].inputs(column)
        except (SqlglotError, LookupError, ValueError):
            # A user's SQL may hold what the parser cannot follow, such as a file or a pivot.
            if self._models[table].kind != own_models.KIND and not own_models.read_by_rules(
                self._workspace
            ):
                raise
            note(
                f"Warning: {name} cannot be traced by column, so all that {table} reads is listed."
            )
            read = (f"main.{each}".split(".")[-2:] for each in self._models[table].parents)
            inputs = {
                (db, each, one) for db, each in read for one in self._schema[db].get(each, ())
            }
        return Column(
            name, "model", sorted(".".join(each).removeprefix("main.") for each in inputs)
        )


def _by_table(names: Iterable[str]) -> list[str]:
    columns = defaultdict(list)
    for name in names:
        parent, _, column = name.rpartition(".")
        columns[parent].append(column)
    return [
        f"{parent}.{own[0]}" if len(own) == 1 else f"{parent}.({', '.join(own)})"
        for parent, own in columns.items()
    ]


def _wrapped(text: str, indent: str) -> str:
    return textwrap.fill(
        text, WIDTH, initial_indent=indent, subsequent_indent=" " * (len(indent) + 4)
    )


def _lines(columns: Lineage) -> Lines:
    # Columns that one table merely copies from another share a line.
    groups: dict[tuple[str, ...], list[Column]] = defaultdict(list)
    for column in columns:
        model, _, name = column.name.rpartition(".")
        parents = [each.removesuffix(f".{name}") for each in column.inputs]
        is_copy = len(parents) == 1 and parents != column.inputs
        if column.kind == "model":
            groups[(model, *parents) if is_copy else (column.name,)].append(column)
    for key, own in groups.items():
        yield _wrapped(_by_table(column.name for column in own)[0], "")
        inputs = [f"the same of {key[1]}"] if len(own) > 1 else _by_table(own[0].inputs)
        for line in inputs or ["constants alone"]:
            yield _wrapped(line, "  <- ")
    for kind in ("source", "seed"):
        if names := sorted(column.name for column in columns if column.kind == kind):
            yield f"\n{kind.title()}s:"
            for line in _by_table(names):
                yield _wrapped(line, "  ")
