"""Users' SQL conditions: one expression over known columns that reads nothing else."""

import re
from collections.abc import Mapping
from functools import cache

import duckdb
import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from fineduck.errors import FineduckError, suggestion

_FORBIDDEN = (
    exp.Query,
    exp.Table,
    exp.Window,
    exp.AggFunc,
    exp.Star,
    exp.Columns,
    exp.PositionalColumn,
    exp.Placeholder,
    exp.Alias,
    exp.Explode,
)
# DuckDB marks some form of these as stable, but they read the machine or the clock.
_IMPURE = {"getenv", "getvariable", "current_setting", "now", "today", "version", "age"}


@cache
def _sandbox() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"enable_external_access": False})


@cache
def _impure_functions() -> set[str]:
    functions = "select function_name, stability, macro_definition from duckdb_functions()"
    rows = _sandbox().cursor().execute(functions).fetchall()
    stable = {name for name, stability, _ in rows if stability == "CONSISTENT"}
    impure = _IMPURE | {name for name, stability, _ in rows if stability} - stable
    calls = re.compile(rf"\b(current_\w+|({'|'.join(map(re.escape, impure))})\()")
    return impure | {name for name, _, macro in rows if macro and calls.search(macro)}


def _parsed(condition: str, place: str) -> tuple[exp.Expr, str]:
    """Return the syntax tree, and the user's own words on one line without comments."""
    try:
        parsed = sqlglot.parse(condition, "duckdb")
        tokens = sqlglot.tokenize(condition, "duckdb")
    except SqlglotError:
        raise FineduckError(
            f"{place} is not valid SQL: {condition.strip()[:80]}. "
            "Write a condition such as words < 100 or host = 'a.org'."
        ) from None
    sql, end = "", 0
    for token in tokens:
        if (written := condition[token.start : token.end + 1]) != ";":
            sql += " " * (token.start > end) + written
            end = token.end + 1
    trees = [tree for tree in parsed if tree and not isinstance(tree, exp.Semicolon)]
    if len(trees) != 1 or not isinstance(trees[0], exp.Condition | exp.Predicate):
        raise FineduckError(f"{place} must be one condition, such as words < 100.")
    try:
        duckdb.SQLExpression(sql)
    except duckdb.Error as error:
        raise FineduckError(f"{place}: {str(error).splitlines()[0]}") from None
    return trees[0], sql.strip()


def single(condition: str, place: str) -> str:
    """Return a condition that is used once and never stored, so it may hold queries."""
    return _parsed(condition, place)[1]


def require_boolean(kind: str, place: str) -> None:
    if kind != "BOOLEAN":
        raise FineduckError(
            f"{place} gives a {kind}, not true or false. Compare it with something."
        )


def normalized(condition: str, columns: Mapping[str, str], place: str) -> str:
    """Return a rule's condition, which must give the same on every run from these columns alone."""
    tree, sql = _parsed(condition, place)
    if tree.find(*_FORBIDDEN):
        raise FineduckError(
            f"{place} must be a condition on a document's own columns, such as words < 100: "
            "no query, file or aggregate."
        )
    for function in tree.find_all(exp.Func):
        name = function.sql("duckdb").partition("(")[0].strip('"').lower()
        if name in _impure_functions() or name.startswith(("current_", "localtime")):
            raise FineduckError(
                f"{place}: {name} would make verdicts differ between runs. Leave it out."
            )
    for column in tree.find_all(exp.Column):
        if column.table or column.name.lower() not in columns:
            raise FineduckError(
                f"{place}: unknown column {column.sql('duckdb')}. {_hint(column, columns)}"
            )

    # On a real row, since a null constant would fold a bad pattern or date away.
    row = ", ".join(f'null::{kind} as "{name}"' for name, kind in columns.items())
    try:
        with _sandbox().cursor() as cursor:
            cursor.execute(f"create temporary table document as select {row}")
            (kind,) = cursor.sql(f"select ({sql}) from document").types
            require_boolean(str(kind), place)
            cursor.execute("pragma disable_optimizer")
            cursor.execute(f"select 1 from document where ({sql})").fetchall()
    except duckdb.Error as error:
        raise FineduckError(f"{place}: {str(error).splitlines()[0]}") from None
    return sql


def _hint(column: exp.Column, columns: Mapping[str, str]) -> str:
    if column.name.lower() in {"text", "edited_text"}:
        return "A rule sees a document's signals and URL, not its text."
    hint = suggestion(column.name, columns)
    if hint.endswith("?"):
        return hint
    if column.this.args.get("quoted") or column.table:
        return "Put a text in single quotes."
    return '`fineduck sql "describe signals"` lists the columns.'
