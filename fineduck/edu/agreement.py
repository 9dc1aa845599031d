"""How far judges agree, and how much of the corpus hangs on the choice among them."""

from collections.abc import Sequence
from pathlib import Path

import duckdb
import pyarrow as pa

from fineduck import storage
from fineduck.edu.labels import Label
from fineduck.errors import FineduckError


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
        sql = Path(__file__).with_suffix(".sql").read_text("utf-8")
        connection.execute("set variable cut = ?", [cut])
        table: pa.Table = connection.sql(sql).to_arrow_table()
    if not len(table):
        raise FineduckError(
            "no page has labels from two judges. Run `fineduck edu annotate` with another --judge "
            "or --rubric, and the same --seed."
        )
    return table
