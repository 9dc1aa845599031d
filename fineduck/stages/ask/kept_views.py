"""A workspace's views and its warning, kept for as long as nothing that they rest on changes.

A query on them needs DuckDB alone, so this module loads the rest only to make them anew.
"""

from contextlib import suppress
from dataclasses import asdict, dataclass

from fineduck.base.errors import FineduckError
from fineduck.store import database, states
from fineduck.store.database import Connection
from fineduck.store.layout import Layout
from fineduck.store.queries import statements

KIND = "views"


@dataclass(frozen=True)
class Views:
    """`warning` says that the tables are outdated."""

    queries: dict[str, str]
    parents: dict[str, list[str]]
    warning: str | None

    def attach_for(self, connection: Connection, query: str) -> None:
        needed = statements.named_in(query, self.parents)
        database.create_views(
            connection, {name: sql for name, sql in self.queries.items() if name in needed}
        )


def kept(layout: Layout) -> Views | None:
    found = states.kept(layout, KIND)
    return Views(**found["views"]) if found else None


def renew(layout: Layout) -> None:
    """Keep nothing of a workspace that has a fault, so that each query looks for itself."""
    from fineduck.sources import stamps
    from fineduck.store import audit
    from fineduck.store.queries import warehouse
    from fineduck.store.shards.listing import Shards
    from fineduck.store.workspace import Workspace

    with suppress(FineduckError, OSError):
        stored, before = states.of_stored(layout), states.of_given(layout, [])
        workspace = Workspace(layout.folder)
        workspace.require_settings()
        names = states.named_for_builds(workspace.settings)
        given = states.of_given(layout, names)
        # The settings were checked against seeds and models before their state was taken.
        if before != states.of_given(layout, []):
            return
        audit.require_sound(workspace, [*audit.DATA, "ablations"])
        shards = Shards(workspace)
        queries = shards.views() | warehouse.table_views(workspace)
        views = Views(queries, warehouse.parents_of_views(workspace), stamps.warning(shards))
        state = {"stored": stored, "names": names, "given": given}
        states.keep(layout, KIND, state | {"views": asdict(views)})
