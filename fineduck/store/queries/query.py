"""Read-only SQL over a workspace's tables, with the UDFs."""

import re
import textwrap
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import duckdb
import pyarrow as pa

from fineduck.base.errors import FineduckError, suggestion
from fineduck.base.text_tables import one_line
from fineduck.dbt import project
from fineduck.store import audit, database, own_models
from fineduck.store.database import Connection
from fineduck.store.queries import functions, statements, warehouse
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from fineduck.udfs import registry

ATTEMPTS, BATCH_ROWS = 5, 2048
_REPLACED = re.compile(
    r'(No files found|Cannot open file).*/(tables|signals|documents)/[^"*]*\.parquet"'
)
_RUN_AGAIN = "a build or ingest replaced a file while the query ran. Run the query again."


@contextmanager
def connect(workspace: Workspace, only_for: str | None = None) -> Iterator[Connection]:
    """Open a private database of views, which takes no lock and blocks no build."""
    with database.connect(workspace) as connection:
        functions.register(connection, workspace)
        _attach_for(connection, workspace, only_for)
        yield connection


def _attach_for(connection: Connection, workspace: Workspace, query: str | None) -> None:
    """Make just the views that a query may name, unless it asks what tables there are."""
    if query is None or statements.lists_tables(query):
        audit.require_sound(workspace)
        query = None
    else:
        needed = statements.named_in(query, warehouse.parents_of_views(workspace))
        audit.require_sound(workspace, _folders_of(workspace, needed))
    warehouse.attach(connection, Shards(workspace), only_for=query)


def _folders_of(workspace: Workspace, names: set[str]) -> list[str]:
    sources = {
        "documents": "documents",
        "skipped_records": "documents",
        "input_columns": "documents",
        "ablation_scores": "ablations",
    }
    own = [f"tables/{name}" for name in names & {*project.models(), *workspace.own_models()}]
    read = [folder for source, folder in sources.items() if f"workspace.{source}" in names]
    return ["documents/inputs", "signals", *read, *own]


def table_names(connection: Connection) -> list[str]:
    query = "select view_name from duckdb_views() where schema_name = 'main' and not internal order by all"
    return [name for (name,) in connection.execute(query).fetchall()]


def table_lines(workspace: Workspace) -> Iterator[str]:
    """Describe the tables and the text functions that a query can use."""
    with connect(workspace) as connection:
        names = table_names(connection)
    own = own_models.built(workspace)
    for name in (name for name in names if name in own or not name.startswith(("int_", "stg_"))):
        model = own.get(name) or project.models()[name]
        yield f"{name}: {one_line(model.description, 1000) or 'Your own model, ' + model.path}"
        yield textwrap.indent(textwrap.fill(", ".join(model.types), 96), "    ")
    yield "\nFunctions:"
    yield from (f"    {signature}" for signature in registry.SIGNATURES.values())


def require_tables(connection: Connection, *names: str) -> None:
    if missing := sorted(set(names) - set(table_names(connection))):
        raise FineduckError(f"the table {missing[0]} is not built yet. Run `fineduck build`.")


@contextmanager
def results(
    workspace: Workspace, query: str, parameters: Sequence[object] = ()
) -> Iterator[pa.RecordBatchReader]:
    """Yield the query's rows as a stream."""
    with connect(workspace, query) as connection, explained_errors(workspace.own_models()):
        statements.require_reading(connection, query)
        yield _started(connection, workspace, query, parameters)


def _started(
    connection: Connection, workspace: Workspace, query: str, parameters: Sequence[object]
) -> pa.RecordBatchReader:
    """Try again where a build has taken away a file between listing and opening it."""
    for _ in range(ATTEMPTS - 1):
        try:
            return connection.sql(query, params=parameters or None).to_arrow_reader(BATCH_ROWS)
        except duckdb.Error as error:
            if not _REPLACED.search(str(error)):
                raise
        _attach_for(connection, workspace, query)
    return connection.sql(query, params=parameters or None).to_arrow_reader(BATCH_ROWS)


@contextmanager
def explained_errors(own: Collection[str] = ()) -> Iterator[None]:
    """Turn what DuckDB says of the user's SQL into one line."""
    try:
        yield
    except (BrokenPipeError, duckdb.OutOfMemoryException):
        raise
    except (duckdb.Error, OSError) as error:
        raise FineduckError(_explained(str(error), own)) from None


def _explained(message: str, own: Collection[str]) -> str:
    if missing := re.search(r'Table with name "?(\w+)"? does not exist', message):
        name = missing[1].lower()
        if name in project.tagged("ablation"):
            return f"the table {name} needs the scores of an ablation. Run `fineduck ablate`."
        if name in own or name in project.models():
            is_built = name in own or name not in project.tagged("on_demand")
            command = "build" if is_built else f"dbt run --select {name}"
            return f"the table {name} is not built yet. Run `fineduck {command}`."
        known = [each for each in project.models() if not each.startswith(("int_", "stg_"))]
        known += own
        return f"there is no table {missing[1]}. {_hint(name, known)}"
    if missing := re.search(r'"(\w+)" does not have a column named "(.*?)"', message):
        known = [name for model in project.models().values() for name in model.types]
        return f"{missing[1]} has no column {missing[2]}. {_hint(missing[2], known)}"
    if ours := re.search(r"(?:FineduckError|ModelError): (.*)", message):
        return ours[1]
    if _REPLACED.search(message):
        return _RUN_AGAIN
    return " ".join(re.split(r"\n+(?:LINE \d+:|At:)", message)[0].split()).replace(
        "Candidate bindings:", "Did you mean:"
    )


def _hint(wrong: str, known: list[str]) -> str:
    hint = suggestion(wrong, known)
    is_useful = hint.endswith("?") and wrong not in known
    return hint if is_useful else "`fineduck sql` lists the tables and their columns."
