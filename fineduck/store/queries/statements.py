"""What a user's query may be, and which views it names."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress

import duckdb

from fineduck.base.errors import FineduckError
from fineduck.base.graphs import ancestors
from fineduck.store.database import Connection

_LISTS_TABLES = re.compile(
    r"(?i)\b(show|query|pragma|duckdb_|pg_|sqlite_|information_schema|json_execute)|^\W*desc\w*\W*(all\W+)?(tables\W*)?$"
)
_WORD = re.compile(rb"\w+|.", re.DOTALL)


def lists_tables(query: str) -> bool:
    return bool(_LISTS_TABLES.search(query))


def named_in(query: str, parents: Mapping[str, Collection[str]]) -> set[str]:
    """Return the query's words as names of tables and of sources, and all that those views read."""
    words = set(re.findall(r"\w+", query.lower()))
    return ancestors(parents, [*words, *(f"workspace.{word}" for word in words)])


def require_reading(connection: Connection, query: str) -> None:
    # Or a mistyped table could be taken for one of our variables.
    connection.execute("set python_enable_replacements = false")
    statements = connection.extract_statements(query)
    if len(statements) != 1 or not _only_reads(statements[0]) or copies_to_file(query):
        raise FineduckError(
            "give one query that reads, such as a select. To save rows, redirect --format csv to a file."
        )


def copies_to_file(query: str) -> bool:
    """Whether it holds `name as (copy ... to FILE)`, which DuckDB still calls a select."""
    text, words = query.encode().lower(), []
    for start, kind in duckdb.tokenize(query):
        if kind != duckdb.token_type.comment:
            words.append(_WORD.findall(text[start : start + 20])[0])
    return bool(re.search(rb"\b(as|materialized) \( copy ", b" ".join(words)))


def _only_reads(statement: duckdb.Statement) -> bool:
    if statement.type == duckdb.StatementType.EXPLAIN:
        # `explain analyze` runs what it is given.
        inner = re.sub(r"(?i)^\s*explain\s+(analy[sz]e\s+|\([\w\s,]*\))?", "", statement.query)
        return inner != statement.query and _only_reads(duckdb.extract_statements(inner)[0])
    if statement.type == duckdb.StatementType.MULTI:
        # A pivot makes a temporary type first, in any statement. Only a query can be a subquery.
        with suppress(duckdb.ParserException):
            return bool(
                duckdb.extract_statements(f"from ({statement.query.rstrip().rstrip(';')}\n)")
            )
    return statement.type == duckdb.StatementType.SELECT
