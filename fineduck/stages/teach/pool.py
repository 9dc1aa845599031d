"""The documents that a review asks about and a filter learns from."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import polars as pl

from fineduck.base.sql_files import SqlFiles
from fineduck.dbt import project
from fineduck.stages.teach.results import Agreement
from fineduck.store import database, labels
from fineduck.store.database import Connection
from fineduck.store.labels import Label
from fineduck.store.queries import query, warehouse
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from fineduck.udfs.features import traits

SQL = SqlFiles(__file__)
SAMPLE, LEAST_PER_LANGUAGE = 2400, 100
# Learning takes time by the square of the labels, and gains little past these.
MOST_LABELS = 2000
_LABELLED = "int_documents_labelled"


@contextmanager
def connect(
    workspace: Workspace, languages: Collection[str] | None, unsaved: Sequence[Label] = ()
) -> Iterator[Connection]:
    """The built tables, but with the labels as they are now."""
    with database.connect(workspace) as connection, query.explained_errors():
        warehouse.attach(connection, Shards(workspace), languages)
        labelled = database.rendered(connection, project.models()[_LABELLED])
        given = labels.query(workspace, unsaved)
        database.create_views(connection, {"workspace.labels": given, _LABELLED: labelled})
        yield connection


def read(connection: Connection, languages: int = 1) -> pl.DataFrame:
    """The sample is a random one of all texts, or is shared out alike among a number of `languages`."""
    each = max(SAMPLE // languages, LEAST_PER_LANGUAGE)
    database.set_variables(
        connection,
        per_language=each,
        total=each * languages,
        most_labels=MOST_LABELS,
        characters=traits.MOST_CHARACTERS,
    )
    return pl.DataFrame(connection.sql(SQL["pool"]).to_arrow_table())


def agreement(connection: Connection) -> list[Agreement]:
    pairs = database.records(connection, "from reviewer_agreement order by all")
    return [Agreement(**pair) for pair in pairs]
