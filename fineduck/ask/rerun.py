"""Runs the models' own SQL again in a private database, where a changed source reaches them."""

from collections.abc import Collection
from graphlib import TopologicalSorter

from fineduck import project
from fineduck.build import database, tables
from fineduck.build.database import Connection

# A result this small is compared with the built one, which may spare everything after it.
COMPARED_ROWS = 10_000


def ancestry(connection: Connection, *targets: str) -> dict[str, project.Model]:
    """Return the targets and every model that they read, parents first."""
    models: dict[str, project.Model] = {}
    waiting = list(targets)
    while waiting:
        name = waiting.pop()
        if name in project.model_files() and name not in models:
            models[name] = project.render(name, lambda sql: connection.execute(sql).fetchall())
            waiting += sorted(models[name].parents)
    graph = TopologicalSorter({name: sorted(model.parents) for name, model in models.items()})
    return {name: models[name] for name in graph.static_order() if name in models}


def rerun(connection: Connection, changed_sources: Collection[str], *targets: str) -> list[str]:
    """Point the views up to `targets` at what a build would give, and return the models that ran.

    A lone target stays a view, so that only the columns read from it are worked out.
    """
    connection.execute("set preserve_insertion_order = false")
    changed, ran = set(changed_sources), []
    for name, model in ancestry(connection, *targets).items():
        if changed.isdisjoint(model.parents):
            continue
        if not model.is_view:
            columns = ", ".join(map(database.quoted, tables.column_types(name)))
            query = f"select {columns} from (\n{model.sql}\n)"
            ran.append(name)
            if (name,) != targets:
                connection.execute(f"create temporary table rerun_{name} as {query}")
                query = f"from rerun_{name}"
                if _is_as_built(connection, name):
                    continue
            connection.execute(f"create or replace view main.{name} as {query}")
        changed.add(name)
    return ran


def _is_as_built(connection: Connection, name: str) -> bool:
    ((new,),) = connection.execute(f"select count(*) from rerun_{name}").fetchall()
    if new > COMPARED_ROWS:
        return False
    ((built,),) = connection.execute(f"select count(*) from main.{name}").fetchall()
    difference = f"from rerun_{name} except all from main.{name} limit 1"
    return new == built and not connection.execute(difference).fetchall()
