"""From the ids and URLs that a user gives to the entries of the takedown list."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, some
from fineduck.stages.takedown.scanning import SQL
from fineduck.store import database, takedowns
from fineduck.store.database import Connection
from fineduck.store.outputs import finishing
from fineduck.store.queries import query
from fineduck.store.takedowns import Entry
from fineduck.store.workspace import Workspace

_URL = re.compile(r"(?i)<?(?:[a-z]+://[^/\s]|(?:[\w-]+\.)+[^\W\d][\w-]+[/?]|www\.)")


def add(workspace: Workspace, names: Sequence[str]) -> None:
    """An unknown URL is listed for later crawls. An unknown id is not, since a later input may reuse it."""
    entries = {each.name: each for each in takedowns.read(workspace)}
    now = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}"
    with query.connect(workspace, "from stg_documents") as connection:
        found = _matches(connection, names)
    for name in (name for name in names if name in found or _URL.match(name)):
        matches, entry = found.get(name, []), entries.setdefault(name, Entry(name, now))
        _require_one_page(name, matches)
        urls = {each["url"] for each in matches if each["url"]} if matches else {name}
        entry.urls = sorted(
            {*entry.urls, *(each for url in urls for each in finishing.spellings(url))}
        )
        entry.records = sorted(
            {*entry.records, *(each["record"] for each in matches if not each["url"])}
        )
    if entries.keys().isdisjoint(names):
        raise FineduckError(
            f"no document has the id or key {some(map(repr, names))}, so nothing is taken down. "
            "Give a page's URL, or its id as the corpus has it."
        )
    takedowns.write(workspace, list(entries.values()))


def withdraw(workspace: Workspace, names: Sequence[str]) -> list[str]:
    """Remove the entries with these names or for the same address, and return their names."""
    entries = takedowns.read(workspace)
    with database.connect(workspace) as connection:
        listed = [(each.name, url) for each in entries for url in (each.name, *each.urls)]
        database.create_table(connection, "listed", {"entry": "varchar", "url": "varchar"}, listed)
        _create_given(connection, names)
        pairs = connection.execute(SQL["withdrawn"]).fetchall()
    if unknown := [name for name in names if name not in dict(pairs)]:
        raise FineduckError(
            f"the takedown list has no {some(map(repr, unknown))}. `fineduck takedown` shows it."
        )
    gone = {entry for _, entry in pairs}
    takedowns.write(workspace, [each for each in entries if each.name not in gone])
    return sorted(gone)


def _create_given(connection: Connection, names: Sequence[str]) -> None:
    """Make the table `given`, of each name in each of its spellings."""
    rows = [(name, each) for name in names for each in finishing.spellings(name)]
    database.create_table(connection, "given", {"name": "varchar", "spelling": "varchar"}, rows)
    database.create_macros(connection, "url_host", "site_of", "page_address", "bare_id")


def _matches(connection: Connection, names: Sequence[str]) -> dict[str, list[dict[str, Any]]]:
    _create_given(connection, names)
    connection.register(
        "published", finishing.names(connection.sql(SQL["candidates"]).to_arrow_table())
    )
    found = database.records(connection, SQL["matches"])
    return {name: list(own) for name, own in groupby(found, lambda each: each["name"])}


def _require_one_page(name: str, matches: Sequence[dict[str, Any]]) -> None:
    """Refuse an id that unrelated texts share, as when two inputs both number their rows from 1."""
    pages = {each["address"] or each["text_hash"]: each for each in matches}
    texts = {each["text_hash"] for each in matches}
    if len(pages) > 1 and len(texts) > 1 and not any(each["is_by_address"] for each in matches):
        choices = some(each["url"] or each["doc_key"] for each in pages.values())
        raise FineduckError(
            f"{counted(len(pages), 'different page')} have the id {name!r}, so nothing is taken "
            f"down. `fineduck explain` shows them. Give the URL or key of each that is to go: {choices}."
        )
