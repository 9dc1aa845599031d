"""Keeps the `warehouse.duckdb` of a copied or moved workspace from answering with another's rows.

DuckDB reads a file only by a constant path, so a view cannot follow its database. It can see where
that lies, and refuse.
"""

import json
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from fineduck.base import storage
from fineduck.workspace import database
from fineduck.workspace.database import Connection, literal
from fineduck.workspace.layout import Layout

# Raise this when the guard's SQL changes.
VERSION = 1
_COPIED = (
    "this warehouse.duckdb was made for a workspace in another folder. Run `fineduck build` "
    "on the workspace that it lies in, and open it again."
)
# A view whose files are gone fails before any check can run, with the path of the first that it
# lacks. So each starts with a file whose name is the remedy, and which goes when any of them does.
_NOTICE = "If this is not found, run `fineduck build` and open warehouse.duckdb again"
_LITERAL = re.compile(r"'(?:[^']|'')*+'")
_READS_FILES = re.compile(r"\bread_\w+\(")


def _folder(workspace: Layout) -> Path:
    return workspace.state / "warehouse"


def notice_for(workspace: Layout, queries: Iterable[str]) -> Path:
    """Return the notice for these views. It stays the same while files are only added."""
    named = {each for query in queries for each in _LITERAL.findall(query) if each[1] == "/"}
    listed, present = json.dumps(sorted(named)), sorted(_folder(workspace).glob(f"*/{_NOTICE}"))
    name = storage.fingerprint(listed, [each.parent.name for each in present])
    path = _folder(workspace) / name / _NOTICE
    for earlier in present:
        with suppress(ValueError, TypeError):
            if named.issuperset(json.loads(earlier.read_bytes())):
                path = earlier
    if not (path.exists() and path.read_text("utf-8", "replace") == listed):
        storage.write_text(path, listed)
    return path


def drop_other_notices(notice: Path) -> None:
    for folder in notice.parent.parent.iterdir():
        if folder != notice.parent:
            shutil.rmtree(folder, ignore_errors=True)


def create(connection: Connection, notice: Path) -> None:
    """Make the view `workspace.misplaced`, which has no rows, and fails in any other folder."""
    ((home,),) = connection.execute(
        "select parse_dirpath(path) from duckdb_databases() where database_name = current_database()"
    ).fetchall()
    # A client may attach several databases under any names. The comment tells which are this one.
    connection.execute(
        f"""create table workspace.home (folder varchar);
        comment on table workspace.home is {literal(home)};
        create view workspace.misplaced as
        select {literal(_COPIED)} as message from duckdb_databases()
        inner join duckdb_tables() as tables using (database_oid)
        where tables.table_name = 'home' and tables.comment = {literal(home)}
            and if(parse_dirpath(path) = tables.comment, false, error({literal(_COPIED)}))
        union all
        from read_csv({database.glob_literal(notice)}, columns = {{name: 'varchar'}}, auto_detect = false)
        where false"""
    )


def guarded(connection: Connection, query: str) -> str:
    """As a branch of its own, with no constant in it, the check outlasts any filter's pushdown."""
    if not _READS_FILES.search(query):
        return query
    columns = connection.sql(query).columns
    failing = ", ".join(f"error(message) as {database.quoted(name)}" for name in columns)
    return f"select {failing} from workspace.misplaced union all ({query}\n)"
