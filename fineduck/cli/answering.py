"""`fineduck sql` on the kept views, where it can do without Arrow, the settings and the UDFs."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import duckdb

from fineduck.base.messages import note
from fineduck.cli import printing
from fineduck.stages.ask.kept_views import Views
from fineduck.store import database
from fineduck.store.layout import Layout
from fineduck.store.queries import statements

# These print the same whether DuckDB or Arrow makes Python values of them.
_PLAIN = {"varchar", "boolean", "double", "integer", "bigint", "ubigint", "hugeint"}
# The full path has the text functions, retries if a build replaces a file, and words the error.
_FOR_THE_FULL_PATH = (duckdb.CatalogException, duckdb.IOException)


def answered(layout: Layout, views: Views, query: str, output_format: str) -> bool:
    """Return False, having printed nothing, if the query needs the full path."""
    if statements.lists_tables(query):
        return False
    with database.connect(layout) as connection:
        try:
            try:
                statements.require_reading(connection, query)
                views.attach_for(connection, query)
                relation = connection.sql(query)
                is_plain = relation.columns != printing.PLAN and all(map(_is_plain, relation.types))
                rows = _rows(connection, query) if is_plain else None
                batches = None if is_plain else relation.to_arrow_reader(statements.BATCH_ROWS)
            except _FOR_THE_FULL_PATH:
                return False
            if rows is None:
                printing.print_batches(batches, output_format)
            else:
                printing.print_rows(relation.columns, rows, output_format)
        except (duckdb.Error, OSError):
            from fineduck.store.queries.query import explained_errors
            from fineduck.store.workspace import Workspace

            with explained_errors(Workspace(layout.folder).own_models()):
                raise
    if views.warning:
        note(views.warning)
    return True


def _is_plain(kind: Any) -> bool:
    return _is_plain(kind.child) if kind.id == "list" else str(kind).lower() in _PLAIN


def _rows(connection: database.Connection, query: str) -> Iterator[tuple[Any, ...]]:
    """A connection streams its result, where a relation would first hold all of it."""
    result = connection.execute(query)
    return chain.from_iterable(iter(lambda: result.fetchmany(statements.BATCH_ROWS), []))
