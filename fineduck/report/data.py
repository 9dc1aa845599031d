"""What the report shows. Each file under `sql/` is a section, and covers all languages at once."""

import re
from dataclasses import dataclass
from typing import Any

from fineduck.base.sql_files import SqlFiles
from fineduck.config import project
from fineduck.workspace import database, query
from fineduck.workspace.database import Connection

SQL = SqlFiles(__file__)
# Documents per language behind the histograms and the borderline examples.
SAMPLE_SIZE = 5000

Rows = list[tuple[Any, ...]]


@dataclass(frozen=True)
class Sections:
    """Rows by section. A section's column names stand once, not in every language."""

    columns: dict[str, list[str]]
    overview: dict[str, Rows]
    by_language: dict[str, dict[str, Rows]]


def read(connection: Connection) -> Sections:
    query.require_tables(connection, "verdicts", "signals", "languages", "funnel", "warnings")
    _prepare(connection)
    sections = Sections({}, {}, {})
    for name, sql in SQL.within("overview").items():
        sections.columns[name], sections.overview[name] = _run(connection, sql)
    for name, sql in SQL.within("language").items():
        columns, rows = _run(connection, sql)
        sections.columns[name] = columns[1:]
        for row in rows:
            sections.by_language.setdefault(row[0], {}).setdefault(name, []).append(row[1:])
    return sections


def metric_descriptions() -> dict[str, str]:
    columns = project.models()["signals"].columns
    # A histogram has no nulls to explain.
    return {name: re.sub(r"; null .*", ".", description) for name, _, description in columns}


def _prepare(connection: Connection) -> None:
    def share(kind: str, name: str) -> None:
        sql = SQL[f"shared/{name}"]
        connection.execute(f"create temporary {kind} {name} as {sql}")

    for name in sorted(set(project.tagged("ablation")) - set(query.table_names(connection))):
        nothing = database.empty_query(project.models()[name].types)
        connection.execute(f"create temporary view {name} as {nothing}")
    connection.execute(
        f"create temporary macro shortened(text, most) as ({SQL['shared/shortened']})"
    )
    share("table", "steps")
    connection.execute(f"set variable sample_size = {SAMPLE_SIZE}")
    connection.execute(
        "set variable metrics = "
        "(select list(metric) from (select metric from steps union select 'language_score'))"
    )
    connection.execute(
        "set variable counts = "
        "(select list(column_name) from (describe signals) where column_type = 'BIGINT')"
    )
    share("table", "sampled")
    # Thirty times the sample's rows, so it is not stored.
    share("view", "readings")
    share("table", "histograms")
    share("view", "stops")


def _run(connection: Connection, sql: str) -> tuple[list[str], Rows]:
    result = connection.execute(sql)
    return [column[0] for column in result.description], result.fetchall()
