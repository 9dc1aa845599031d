"""Users' SQL conditions: one expression over known columns and the user's own models."""

import re
from collections.abc import Callable, Mapping
from functools import cache

import duckdb
import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from fineduck.base.errors import FineduckError, suggestion
from fineduck.base.messages import some

# The columns of each model that a condition may query, or None while they are unknown.
Models = Mapping[str, Mapping[str, str] | None]

_FORBIDDEN = (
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
            sql += f" {written}" if token.start > end else written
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
    """Return a condition for one command. It is never stored, so it may hold any subquery."""
    return _parsed(condition, place)[1]


def require_boolean(kind: str, place: str) -> None:
    if kind != "BOOLEAN":
        raise FineduckError(
            f"{place} gives a {kind}, not true or false. Compare it with something."
        )


@cache
def models_read(condition: str) -> list[str]:
    tables = _parsed(condition, "the condition")[0].find_all(exp.Table)
    return sorted({table.name.lower() for table in tables})


def normalized(
    condition: str,
    columns: Mapping[str, str],
    place: str,
    models: Models | None = None,
    may_be_column: Callable[[str], bool] = lambda _: False,
) -> str:
    """Return a rule's condition on one line, if it is deterministic and reads only these tables.

    If `may_be_column` says that an unknown name could be an input's column, the remaining checks
    are left for when the inputs are known.
    """
    tree, sql = _parsed(condition, place)
    outer = list(tree.walk(prune=lambda node: isinstance(node, exp.Select)))
    tables = list(tree.find_all(exp.Table))
    foreign = [each for each in tables if each.db or each.name.lower() not in (models or {})]
    if models is not None and foreign and foreign[0].name.isidentifier() and not foreign[0].db:
        hint = suggestion(foreign[0].name, models) if models else "It has none."
        raise FineduckError(
            f"{place} may query only the workspace's own models, and models/ has no "
            f"{foreign[0].name}.sql. {hint}"
        )
    is_bare = any(isinstance(node, exp.Select) and not node.find(exp.Table) for node in outer)
    if foreign or is_bare or any(isinstance(node, _FORBIDDEN) for node in outer):
        exception = ", except a query on your own models" if models else ""
        raise FineduckError(
            f"{place} must be a condition on a document's own columns, such as words < 100: "
            f"no query, file or aggregate{exception}."
        )
    for function in tree.find_all(exp.Func):
        name = function.sql("duckdb").partition("(")[0].strip('"').lower()
        if name in _impure_functions() or name.startswith(("current_", "localtime")):
            raise FineduckError(
                f"{place}: {name} would make verdicts differ between runs. Leave it out."
            )
    for column in (node for node in outer if isinstance(node, exp.Column)):
        parts = [part.name.lower() for part in column.parts]
        name = parts[1] if parts[0] == "signals" and len(parts) > 1 else parts[0]
        if name not in columns:
            if may_be_column(name):
                return sql
            raise FineduckError(
                f"{place}: unknown column {column.sql('duckdb')}. {_hint(column, name, columns)}"
            )
    read = {name: (models or {})[name] for name in models_read(condition)}
    known = {name: types for name, types in read.items() if types}
    if len(known) == len(read):
        _require_own_columns(tree, known, place)
        try:
            _require_sound(sql, {**known, "signals": columns}, place)
        except FineduckError as error:
            raise FineduckError(f"{error}{_text_hint(str(error), outer, columns)}") from None
    return sql


def _text_hint(problem: str, nodes: list[exp.Expr], columns: Mapping[str, str]) -> str:
    """Explain a type error: one cell such as 0,5 gives an input's whole column the type text."""
    names = [node.name.lower() for node in nodes if isinstance(node, exp.Column)]
    # Only the inputs' columns have their types in upper case.
    texts = [name for name in names if columns.get(name) == "VARCHAR"]
    if not (texts and "VARCHAR" in problem):
        return ""
    return (
        f". The column {texts[0]} is text, as not all its values are spelled like 12 or 0.5. "
        f"To read it as a number, write try_cast(replace({texts[0]}, ',', '.') as double)."
    )


def _require_own_columns(
    tree: exp.Expr, models: Mapping[str, Mapping[str, str]], place: str
) -> None:
    """In a subquery, SQL resolves a column that the model lacks to the document's, silently."""
    for query in tree.find_all(exp.Select):
        tables = {table.name.lower() for table in query.find_all(exp.Table)}
        names = {name.lower() for table in tables for name in models[table]}
        names |= {alias.alias.lower() for alias in query.find_all(exp.Alias)}
        for column in query.find_all(exp.Column):
            if tables and not column.table and column.name.lower() not in names:
                raise FineduckError(
                    f"{place}: {some(sorted(tables))} has no column {column.name}. "
                    f"{suggestion(column.name, names)} For a document's own column, write signals.NAME."
                )


def _require_sound(sql: str, tables: Mapping[str, Mapping[str, str]], place: str) -> None:
    try:
        with _sandbox().cursor() as cursor:
            # Tables with a row are needed: with null constants, DuckDB would optimise away a bad
            # pattern or date instead of reporting it.
            for table, types in tables.items():
                row = ", ".join(
                    f"null::{kind} as {exp.to_identifier(name, quoted=True).sql()}"
                    for name, kind in types.items()
                )
                cursor.execute(f'create temporary table "{table}" as select {row}')
            (kind,) = cursor.sql(f"select ({sql}) from signals").types
            require_boolean(str(kind), place)
            cursor.execute("pragma disable_optimizer")
            cursor.execute(f"select 1 from signals where ({sql})").fetchall()
    except duckdb.Error as error:
        raise FineduckError(f"{place}: {str(error).splitlines()[0]}") from None


def _hint(column: exp.Column, name: str, columns: Mapping[str, str]) -> str:
    if column.name.lower() in {"text", "edited_text"}:
        return (
            "A rule sees a document's signals and URL, not its text. --word-list counts words "
            "there, and a model of your own can read it."
        )
    hint = suggestion(name, columns)
    if hint.endswith("?"):
        return hint
    if column.this.args.get("quoted"):
        return "Put a text in single quotes."
    return (
        '`fineduck sql "describe signals"` lists the columns, and "describe input_columns" those '
        "of the inputs that have been ingested."
    )
