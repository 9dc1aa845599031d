"""The columns of other tables that a query's column is computed from.

`select a + 1 as b from t where c` gives {t.a} for b, and t.c too if conditions are asked for.
This walks sqlglot's scopes, because `sqlglot.lineage` reads `union by name` by position and does
not follow a recursive CTE into itself.
"""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, find_all_in_scope, traverse_scope
from sqlglot.schema import MappingSchema

# The type of each column of each table of each schema.
Schema = Mapping[str, Mapping[str, Mapping[str, str]]]
# A column by its position, since the second half of a union may repeat a name or have none.
_Place = tuple[Scope | exp.Table, int]


@lru_cache(1)
def _parsed_schema(schema: str) -> MappingSchema:
    """Cached, since parsing every column's type takes longer than tracing a model."""
    return MappingSchema(json.loads(schema), dialect="duckdb")


class Query:
    def __init__(self, sql: str, schema: Schema, with_conditions: bool = False) -> None:
        tree = qualify(
            sqlglot.parse_one(sql, "duckdb"),
            dialect="duckdb",
            schema=_parsed_schema(json.dumps(schema)),
            db="main",
            validate_qualify_columns=False,
        )
        scopes = traverse_scope(tree)
        self._root, self._schema = scopes[-1], schema
        self._with_conditions = with_conditions
        self._scope_of = {id(scope.expression): scope for scope in scopes}

    def inputs(self, column: str) -> set[tuple[str, str, str]]:
        """Return the schema, table and name of each input of the column."""
        found, seen = set(), set()
        waiting = [self._place(self._root, column)]
        while waiting:
            source, at = waiting.pop()
            if isinstance(source, exp.Table):
                found.add((source.db, source.name, self._names(source)[at]))
            elif (id(source), at) not in seen:
                seen.add((id(source), at))
                waiting += self._steps(source, at)
        return found

    def _place(self, source: Scope | exp.Table, name: str) -> _Place:
        return source, self._names(source).index(name)

    def _whole(self, source: Scope | exp.Table) -> list[_Place]:
        return [(source, at) for at in range(len(self._names(source)))]

    def _sides(self, query: exp.SetOperation) -> list[Scope]:
        return [self._scope_of[id(side.unnest())] for side in (query.left, query.right)]

    def _steps(self, scope: Scope, at: int) -> Iterator[_Place]:
        query = scope.expression
        if isinstance(query, exp.SetOperation):
            name = self._names(scope)[at]
            for side in self._sides(query):
                if not query.args.get("by_name"):
                    yield side, at
                elif name in self._names(side):
                    yield self._place(side, name)
        elif isinstance(query, exp.Subquery):
            yield self._scope_of[id(query.unnest())], at
        elif isinstance(query, exp.Select) and query.is_star:
            # sqlglot cannot expand a star over repeated names.
            (alias,) = scope.selected_sources
            yield self._source(scope, alias), at
        elif isinstance(query, exp.Select):
            selected = query.selects[at]
            yield from self._read_by(selected, scope)
            # A count of rows has no input but what picks and groups them.
            if self._with_conditions or selected.find(exp.Star):
                for clause in _conditions(query):
                    yield from self._read_by(clause, scope)
        else:
            yield from self._read_by(query, scope)

    def _names(self, source: Scope | exp.Table) -> list[str]:
        if isinstance(source, exp.Table):
            return list(self._schema[source.db][source.name])
        query = source.expression
        if isinstance(query, exp.SetOperation):
            left, right = map(self._names, self._sides(query))
            return list(dict.fromkeys(left + right)) if query.args.get("by_name") else left
        if isinstance(query, exp.Subquery):
            return self._names(self._scope_of[id(query.unnest())])
        if isinstance(query, exp.Select):
            return [each.alias_or_name for each in query.selects]
        return list(query.alias_column_names)

    def _read_by(self, expression: exp.Expr, scope: Scope) -> Iterator[_Place]:
        for query in find_all_in_scope(expression, exp.Select, exp.SetOperation):
            yield from self._whole(self._scope_of[id(query)])
        for row in find_all_in_scope(expression, exp.TableColumn):
            yield from self._whole(self._source(scope, row.name))
        for window in find_all_in_scope(expression, exp.Window):
            for named in scope.expression.args.get("windows") or []:
                if named.name == window.alias and named is not window:
                    yield from self._read_by(named, scope)
        for column in find_all_in_scope(expression, exp.Column):
            yield from self._places(column, scope)

    def _places(self, column: exp.Column, scope: Scope) -> Iterator[_Place]:
        for pivot in scope.pivots:
            if pivot.unpivot and pivot.parent and column.table == pivot.alias:
                source = self._source(scope, pivot.parent.alias_or_name)
                folded = [each.name for field in pivot.fields for each in field.expressions]
                is_passed = column.name in self._names(source) and column.name not in folded
                for name in [column.name] if is_passed else folded:
                    yield self._place(source, name)
                return
        yield self._place(self._source(scope, column.table), column.name)

    def _source(self, scope: Scope, alias: str) -> Scope | exp.Table:
        if alias not in scope.sources:
            if not scope.parent:
                raise LookupError(f"no table is named '{alias}'")
            return self._source(scope.parent, alias)
        source = scope.sources[alias]
        if isinstance(source, exp.Table):
            inner = None if source.db else scope.cte_sources.get(source.name)
            return inner or source
        # Within a recursive CTE, sqlglot resolves the CTE's name to the first half of its union only.
        if isinstance(source.expression.parent, exp.SetOperation):
            return self._scope_of[id(source.expression.parent)]
        return self._scope_of.get(id(source.expression), source)


def _conditions(query: exp.Select) -> Iterator[exp.Expr]:
    yield from filter(None, map(query.args.get, ("where", "group", "having", "qualify")))
    yield from filter(None, (join.args.get("on") for join in query.args.get("joins") or []))
    if (group := query.args.get("group")) and group.args.get("all"):
        yield from (each for each in query.selects if not each.find(exp.AggFunc))
