"""How far judges agree, and how much of the corpus hangs on the choice among them."""

from collections.abc import Sequence

import duckdb
import pyarrow as pa

from fineduck.base import storage
from fineduck.base.errors import FineduckError
from fineduck.base.sql_files import SqlFiles
from fineduck.stages.edu.labels import Label
from fineduck.store import database


def agreement(labels: Sequence[Label], cut: int) -> pa.Table:
    rows = [
        {
            "page": storage.fingerprint(label.text),
            "language": label.language,
            "judge": label.judge,
            "score": label.score,
        }
        for label in labels
    ]
    with duckdb.connect() as connection:
        connection.register("labels", pa.Table.from_pylist(rows))
        database.set_variables(connection, cut=cut)
        table: pa.Table = connection.sql(SqlFiles(__file__)["agreement"]).to_arrow_table()
    if not len(table):
        raise FineduckError(
            "no page has labels from two judges. Run `fineduck edu annotate` with another --judge "
            "or --rubric, and the same --seed."
        )
    return table
