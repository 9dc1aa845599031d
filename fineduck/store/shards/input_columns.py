"""The inputs' other columns, which are stored as JSON, as a table with their types."""

import json
from collections.abc import Iterable
from functools import cache

from fineduck.base.errors import FineduckError, suggestion
from fineduck.dbt import project
from fineduck.extract.tables import column_types
from fineduck.extract.tables.column_types import Type, Types
from fineduck.extract.tables.other_columns import plain_name
from fineduck.store import database
from fineduck.store.shards import catalog
from fineduck.store.workspace import Workspace

# Names of the export and of the rules' own query, besides the columns of `signals` and `verdicts`.
_ALSO_TAKEN = {"text", "file_path", "language_script", "top_langs", "token_count", "rule_limits"}
PREFIX = "input_"
# The stored name and the type of each, by its name in SQL.
Columns = dict[str, tuple[str, Type]]


@cache
def taken_names() -> set[str]:
    models = project.models()
    return {*models["signals"].types, *models["verdicts"].types, *_ALSO_TAKEN}


def of(entries: Iterable[catalog.Entry]) -> Columns:
    stored: Types = {}
    for entry in entries:
        if entry.corpus == "crawl" and not entry.column_types.items() <= stored.items():
            stored = column_types.merged(stored, entry.column_types)
    found = {}
    for name in sorted(stored):
        shown = name
        while shown in taken_names() or (shown != name and shown in stored):
            shown = PREFIX + shown
        found[shown] = name, column_types.settled(stored[name])
    return found


def _known(workspace: Workspace) -> Columns:
    return of([*catalog.entries(workspace).values(), *(workspace.awaited or ())])


def types(workspace: Workspace) -> dict[str, str]:
    """While an ingest is planned, this includes the columns in its inputs' first rows."""
    return {name: column_types.sql_name(kind) for name, (_, kind) in _known(workspace).items()}


def numeric(workspace: Workspace) -> list[str]:
    return [name for name, (_, kind) in _known(workspace).items() if column_types.is_number(kind)]


def resolve(workspace: Workspace, name: str) -> list[str]:
    """Return the column and then the fields that a name such as `Licence` or `meta.source` means."""
    known = _known(workspace)
    spelled = {stored: shown for shown, (stored, _) in known.items()} | {key: key for key in known}
    first, *fields = [name] if plain_name(name) in spelled else name.split(".")
    if (column := spelled.get(plain_name(first))) is None:
        hint = suggestion(plain_name(first), known) if known else "They have no other columns."
        raise FineduckError(f"the inputs have no column '{first}'. {hint}")
    path, kind = [column], known[column][1]
    for field in fields:
        inner = {plain_name(each): each for each in kind} if isinstance(kind, dict) else {}
        if not isinstance(kind, dict) or plain_name(field) not in inner:
            hint = suggestion(field, list(inner.values())) if inner else "It has no fields."
            raise FineduckError(f"the column {'.'.join(path)} has no field '{field}'. {hint}")
        path.append(inner[plain_name(field)])
        kind = kind[path[-1]]
    return path


def query(known: Columns, documents: str) -> str:
    """Each column is parsed on its own, so that a query pays only for those that it reads."""
    columns = [
        f"from_json(input_columns, {database.literal(json.dumps({stored: kind}))})"
        f".{database.quoted(stored)} as {database.quoted(name)}"
        for name, (stored, kind) in known.items()
    ]
    return f"select {', '.join(['doc_key', *columns])} from ({documents})"
