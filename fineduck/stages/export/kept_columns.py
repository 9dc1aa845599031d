"""The columns of the inputs and of `signals` that the user has asked to export."""

from typing import NamedTuple

from fineduck.base.errors import FineduckError, suggestion
from fineduck.base.messages import note
from fineduck.dbt import project, registered
from fineduck.extract.tables.other_columns import plain_name
from fineduck.stages.export.column_types import Type, converted
from fineduck.store import database
from fineduck.store.database import Connection, quoted
from fineduck.store.shards import catalog, input_columns
from fineduck.store.workspace import Workspace

_ALWAYS = (
    *("text", "id", "dump", "url", "date", "file_path", "language", "language_score"),
    *("language_script", "minhash_cluster_size", "top_langs", "weight", "filter_reason"),
    *(name for name, _, _ in registered.columns("scores")),
)
_LATER = (
    " Only the inputs' first rows were read: for a column further down, `ingest` and then `export`."
)


class Kept(NamedTuple):
    """`path` is a column of `table`, then any of its fields. `stored_type` is an input column's."""

    name: str
    table: str
    path: list[str]
    stored_type: str | None = None


LICENCE = Kept("licence_name", "signals", ["licence_name"])


def chosen(workspace: Workspace) -> list[Kept]:
    found: dict[str, Kept] = {}
    for name in workspace.settings.export.keep_columns:
        kept = _resolved(workspace, name.strip())
        if kept and found.setdefault(kept.name.lower(), kept) != kept:
            raise FineduckError(
                f"--keep-column {'.'.join(found[kept.name.lower()].path)} and {name} would both "
                f"be exported as {kept.name}. Keep one of them."
            )
    return list(found.values())


def _resolved(workspace: Workspace, name: str) -> Kept | None:
    """Return None for a column that is exported anyway."""
    types, signals = input_columns.types(workspace), project.models()["signals"].types
    try:
        path = input_columns.resolve(workspace, name)
    except FineduckError as error:
        if (plain := plain_name(name)) in _ALWAYS:
            return None
        if plain in signals:
            return Kept(plain, "signals", [plain])
        unknown = (
            f"neither the inputs nor `signals` have it. {suggestion(name, [*types, *signals])}"
        )
        problem, hint = error if "." in name else unknown, _LATER if workspace.awaited else ""
        raise FineduckError(f"--keep-column {name}: {problem}{hint}") from None
    joined = "_".join(path)
    is_taken = joined.lower() in {*_ALWAYS, *input_columns.taken_names()}
    exported = input_columns.PREFIX + joined if is_taken else joined
    return Kept(exported, "input_columns", path, types[path[0]])


def note_renamed(workspace: Workspace) -> None:
    known = input_columns.of(catalog.entries(workspace).values())
    for each in filter(lambda column: column.table == "input_columns", chosen(workspace)):
        if (own := "_".join([known[each.path[0]][0], *each.path[1:]])) != each.name:
            note(f"fineduck has a column {own} too, so the inputs' is exported as {each.name}.")


def attach(connection: Connection, columns: list[Kept], is_json: bool) -> dict[str, Type]:
    """Create the view `kept_columns`, whose struct `extra` holds them, and return their types."""
    if not columns:
        nothing = database.empty_query({"doc_key": "uuid", "extra": "boolean"})
        database.create_views(connection, {"kept_columns": nothing})
        return {}
    connection.execute("set timezone = 'UTC'")
    tables = sorted({each.table for each in columns})
    joined = "from verdicts" + "".join(f" left join {name} using (doc_key)" for name in tables)
    values = [f"({each.table}.{'.'.join(map(quoted, each.path))})" for each in columns]
    kinds = connection.sql(f"select {', '.join(values)} {joined}").types
    found = {
        each.name: converted(value, kind, is_json)
        for each, value, kind in zip(columns, values, kinds, strict=True)
    }
    packed = ", ".join(f"{quoted(name)} := {sql}" for name, (sql, _) in found.items())
    view = f"select doc_key, struct_pack({packed}) as extra {joined}"
    database.create_views(connection, {"kept_columns": view})
    return {name: kind for name, (_, kind) in found.items()}
