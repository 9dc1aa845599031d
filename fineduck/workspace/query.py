"""Read-only SQL over a workspace's tables, with the UDFs."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress

import duckdb
import pyarrow as pa
import tenacity

from fineduck.base.errors import FineduckError, suggestion
from fineduck.config import project
from fineduck.workspace import audit, database, functions, own_models, warehouse
from fineduck.workspace.database import Connection
from fineduck.workspace.folder import Workspace
from fineduck.workspace.shards import Shards

BATCH_ROWS = 2048
ATTEMPTS = 5
_REPLACED = re.compile(
    r'(No files found|Cannot open file).*/(tables|signals|documents)/[^"*]*\.parquet"'
)
_RUN_AGAIN = "a build or ingest replaced a file while the query ran. Run the query again."
_LISTS_TABLES = re.compile(
    r"(?i)\b(show|query|pragma|duckdb_|pg_|sqlite_|information_schema|json_execute)|^\W*desc\w*\W*(all\W+)?(tables\W*)?$"
)
_WORD = re.compile(rb"\w+|.", re.DOTALL)


@contextmanager
def connect(workspace: Workspace, only_for: str | None = None) -> Iterator[Connection]:
    """Open a private database of views, which takes no lock and blocks no build."""
    with database.connect(workspace) as connection:
        functions.register(connection, workspace)
        _attach_for(connection, workspace, only_for)
        yield connection


def _attach_for(connection: Connection, workspace: Workspace, query: str | None) -> None:
    """Make just the views that a query may name, unless it asks what tables there are."""
    needed = None
    if query is None or _LISTS_TABLES.search(query):
        audit.require_sound(workspace)
    else:
        needed = _named_in(workspace, query)
        audit.require_sound(workspace, _folders_of(workspace, needed))
    views = Shards(workspace).views() | warehouse.table_views(workspace)
    database.create_views(
        connection, {name: sql for name, sql in views.items() if needed is None or name in needed}
    )


def _named_in(workspace: Workspace, query: str) -> set[str]:
    """Return the query's words as names of tables and of sources, and all that those views read."""
    models = project.models() | own_models.built(workspace)
    graph = {name: model.parents for name, model in models.items() if model.is_view}
    words = set(re.findall(r"\w+", query.lower()))
    return project.ancestors(graph, [*words, *(f"workspace.{word}" for word in words)])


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


def require_tables(connection: Connection, *names: str) -> None:
    if missing := sorted(set(names) - set(table_names(connection))):
        raise FineduckError(f"the table {missing[0]} is not built yet. Run `fineduck build`.")


@contextmanager
def results(
    workspace: Workspace, query: str, parameters: Sequence[object] = ()
) -> Iterator[pa.RecordBatchReader]:
    """Yield the query's rows as a stream."""
    with connect(workspace, query) as connection, explained_errors(workspace.own_models()):
        # Or a mistyped table could be taken for one of this module's variables.
        connection.execute("set python_enable_replacements = false")
        statements = connection.extract_statements(query)
        if len(statements) != 1 or not _only_reads(statements[0]) or copies_to_file(query):
            raise FineduckError(
                "give one query that reads, such as a select. To save rows, redirect --format csv to a file."
            )
        yield _started(connection, workspace, query, parameters)


def _started(
    connection: Connection, workspace: Workspace, query: str, parameters: Sequence[object]
) -> pa.RecordBatchReader:
    # A build may take away a file between listing and opening it.
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(lambda error: bool(_REPLACED.search(str(error)))),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        before_sleep=lambda _: _attach_for(connection, workspace, query),
        reraise=True,
    )
    return retrying(
        lambda: connection.sql(query, params=parameters or None).to_arrow_reader(BATCH_ROWS)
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
