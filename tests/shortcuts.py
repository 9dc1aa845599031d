"""Most tests start neither dbt nor worker processes, which would be half of their time.

The same SQL and functions run in the test's own process. A test marked `unabridged`, and any
acceptance test but a reduced one marked `figures`, gets the real ones; test_pipeline.py checks that
both give the same tables. Only a test marked `warehouse` has `warehouse.duckdb` renewed.
"""

import os
import pickle
import zlib
from contextlib import contextmanager
from graphlib import TopologicalSorter
from itertools import takewhile

import duckdb
import pytest

from fineduck.base.errors import FineduckError
from fineduck.base.graphs import ancestors
from fineduck.base.workers import Workers
from fineduck.dbt import project
from fineduck.stages.build import invocation
from fineduck.store import database
from fineduck.store.queries import warehouse

invoke = invocation.invoke


def map_here(_, function, after_crash, jobs):
    function = pickle.loads(pickle.dumps(function))
    return ((tag, [function(batch)] if len(batch) else []) for tag, batch in jobs)


def selected(arguments, nodes):
    """Read the selectors that a build gives dbt: `name+`, `source:name+` and `file:name.sql`."""
    if "--select" not in arguments:
        return set(nodes)
    listed = takewhile(lambda each: each[0] != "-", arguments[arguments.index("--select") + 1 :])
    selectors = " ".join(listed).split()
    roots = {each.removeprefix("source:")[:-1] for each in selectors if each.endswith("+")}
    graph = {name: node.parents for name, node in nodes.items()}
    return {
        name
        for name in nodes
        if f"file:{name}.sql" in selectors or roots & ancestors(graph, [name])
    }


def build_here(session, arguments, with_own=False):
    if with_own or arguments[0] != "build":
        return invoke(session, arguments, with_own)
    nodes = project.models() | project.nodes("test")
    idle = {*project.tagged("on_demand"), *invocation.unread_views()}
    chosen = {
        name for name in selected(arguments, nodes) - idle if idle.isdisjoint(nodes[name].parents)
    }
    order = TopologicalSorter({name: node.parents for name, node in nodes.items()}).static_order()
    with duckdb.connect() as connection:
        session.open(connection)
        for name in filter(chosen.__contains__, order):
            run_node(connection, session, nodes[name])


def checks_skipped_models():
    """A fifth of the tests run the models that a build skips as empty, to see that they are."""
    return zlib.crc32(os.environ.get("PYTEST_CURRENT_TEST", "").encode()) % 5 == 0


def run_node(connection, session, node):
    is_idle = node.kind == "model" and session.is_idle(node.name)
    if is_idle and not checks_skipped_models():
        session.end_model(node.name)
        return
    query = database.rendered(connection, node)
    if node.kind == "test":
        if connection.execute(query).fetchall():
            raise FineduckError(f"the build failed at {node.name}")
        return
    if node.is_view:
        database.create_views(connection, {node.name: query})
    else:
        query = ("band_join" in node.tags and session.run_in_parts(node.name)) or query
        by_language = ", partition_by (language), write_partition_columns true"
        split = by_language if "language" in node.types else ""
        (rows,) = connection.execute(
            f"copy (select {', '.join(map(database.quoted, node.types))} from ({query})) "
            f"to {database.literal(session.raw_folder(node.name))} (format parquet{split})"
        ).fetchone()
        assert not (is_idle and rows), f"dbt would skip {node.name}, which has rows"
        session.end_model(node.name)


@contextmanager
def taken(with_warehouse):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Workers, "map", map_here)
        patch.setattr(Workers, "start", lambda *_: None)
        patch.setattr(invocation, "invoke", build_here)
        patch.setattr(os, "fsync", lambda _: None)
        if not with_warehouse:
            patch.setattr(warehouse, "refresh", lambda _: None)
        yield
