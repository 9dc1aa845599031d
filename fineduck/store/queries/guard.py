"""Keeps the `warehouse.duckdb` of a copied or moved workspace from answering with another's rows.

DuckDB reads a file only by a constant path, so a view cannot follow its database. It can see where
that lies, and refuse.
"""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from fineduck.base import storage
from fineduck.store import database
from fineduck.store.database import Connection, literal
from fineduck.store.workspace import Workspace

_COPIED = (
    "this warehouse.duckdb was made for a workspace in another folder. Run `fineduck build` "
    "on the workspace that it lies in, and open it again."
)
# A view whose files are gone fails before any check can run, with the path of the first that it
# lacks. So each starts with a file whose name is the remedy, and which goes when any of them does.
_NOTICE = "If this is not found, run `fineduck build` and open warehouse.duckdb again"
_LITERAL = re.compile(r"'(?:[^']|'')*+'")
_READS_FILES = re.compile(r"\bread_\w+\(")


def _folder(workspace: Workspace) -> Path:
    return workspace.state / "warehouse"


def notices_for(workspace: Workspace, views: Mapping[str, str]) -> dict[str, Path]:
    """Return a notice for each view that reads files. It stays the same while files are only added."""
    folder = _folder(workspace)
    folder.mkdir(parents=True, exist_ok=True)
    present = {path.name.partition("-")[0]: path for path in sorted(folder.iterdir())}
    found = {}
    for name, query in views.items():
        if _READS_FILES.search(query):
            named = {each for each in _LITERAL.findall(query) if each[1] == "/"}
            path = present.get(view := storage.fingerprint(name))
            before = _listed_in(path) if path else None
            if not path or before is None or not before <= named:
                version = storage.fingerprint(sorted(named), path and path.name)
                path = folder / f"{view}-{version}. {_NOTICE}"
            if before != named:
                # Not flushed: the error for a lost one asks for the build that makes it again.
                path.write_text(json.dumps(sorted(named)))
            found[name] = path
    return found


def _listed_in(notice: Path) -> set[str] | None:
    try:
        return set(json.loads(notice.read_bytes()))
    except (ValueError, TypeError):
        return None


def drop_other_notices(workspace: Workspace, notices: Iterable[Path]) -> None:
    for path in set(_folder(workspace).iterdir()).difference(notices):
        path.unlink()


def create(connection: Connection) -> None:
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
            and if(parse_dirpath(path) = tables.comment, false, error({literal(_COPIED)}))"""
    )


def guarded(connection: Connection, query: str, notice: Path) -> str:
    """As a branch of its own, with no constant in it, the check outlasts any filter's pushdown."""
    columns = connection.sql(query).columns
    failing = ", ".join(f"error(message) as {database.quoted(name)}" for name in columns)
    options = "columns = {message: 'varchar'}, auto_detect = false"
    unread = f"from read_csv({database.glob_literal(notice)}, {options}) where false"
    return (
        f"select {failing} from (from workspace.misplaced union all {unread}) union all ({query}\n)"
    )
