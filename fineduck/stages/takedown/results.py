"""What each takedown removes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from fineduck.stages.takedown.scanning import SQL
from fineduck.stages.takedown.wording import takedown_lines
from fineduck.store import database, takedowns
from fineduck.store.queries import query
from fineduck.store.workspace import Workspace


@dataclass(frozen=True)
class Removed:
    """A copy goes for its text, and any other for its address or id."""

    doc_key: str
    id: str
    url: str | None
    language: str
    is_copy: bool


@dataclass(frozen=True)
class Takedown:
    """`listed_at` is in UTC. It is None for an id that matched nothing, which is not listed."""

    name: str
    listed_at: str | None
    documents: list[Removed]


@dataclass(frozen=True)
class Takedowns:
    """`renewed` and `still_held_in` are paths: what was written anew, and what is yours to renew."""

    entries: list[Takedown]
    withdrawn: list[str] = field(default_factory=list)
    renewed: list[str] = field(default_factory=list)
    still_held_in: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return "\n".join(takedown_lines(self))


def entries(workspace: Workspace, names: Sequence[str] | None = None) -> list[Takedown]:
    """Return these, or all on the list, as the tables have them."""
    listed = {each.name: each.listed_at for each in takedowns.read(workspace)}
    found: dict[str, list[Removed]] = {}
    if listed:
        with query.connect(workspace, SQL["removed"]) as connection, query.explained_errors():
            for row in database.records(connection, SQL["removed"]):
                found.setdefault(row.pop("takedown"), []).append(Removed(**row))
    return [
        Takedown(name, listed.get(name), found.get(name, []))
        for name in (listed if names is None else names)
    ]
