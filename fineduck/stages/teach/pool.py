"""Reads the pool, `int_review_pool`: the texts that a review asks about and a filter learns from."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import polars as pl

from fineduck.base.sql_files import SqlFiles
from fineduck.stages.teach.results import Agreement
from fineduck.store import database, labels
from fineduck.store.database import Connection
from fineduck.store.labels import Label
from fineduck.store.queries import query, rerun, warehouse
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from fineduck.udfs.features import traits

SQL = SqlFiles(__file__)
# Learning time grows with the square of the labels, and more than these add little.
MOST_LABELS = 2000


@contextmanager
def connect(
    workspace: Workspace, languages: Collection[str] | None, unsaved: Sequence[Label] = ()
) -> Iterator[Connection]:
    """Open the built tables, with the labels given since the build and the `unsaved` ones too."""
    with database.connect(workspace) as connection, query.explained_errors():
        warehouse.attach(connection, Shards(workspace), languages)
        database.create_views(connection, {"workspace.labels": labels.query(workspace, unsaved)})
        rerun.rerun(connection, workspace, ["workspace.labels"], "int_documents_labelled")
        yield connection


def read(connection: Connection, languages: int = 1) -> pl.DataFrame:
    """With more than one of `languages`, each gets an equal share of the sample."""
    database.set_variables(
        connection,
        review_languages=languages,
        most_labels=MOST_LABELS,
        characters=traits.MOST_CHARACTERS,
    )
    return pl.DataFrame(connection.sql(SQL["pool"]).to_arrow_table())


def agreement(connection: Connection) -> list[Agreement]:
    pairs = database.records(connection, "from reviewer_agreement order by all")
    return [Agreement(**pair) for pair in pairs]
