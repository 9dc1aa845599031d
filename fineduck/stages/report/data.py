"""What the report shows. Each file under `sql/` is a section, and covers all languages at once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fineduck.base.sql_files import SqlFiles
from fineduck.dbt import project
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.outputs.masked_settings import masked
from fineduck.store.queries import query

SQL = SqlFiles(__file__)
# Documents per language behind the histograms and the borderline examples.
SAMPLE_SIZE = 5000

Rows = list[tuple[Any, ...]]


@dataclass(frozen=True)
class Sections:
    """Rows by section. A section's column names are stored once, and not with every language."""

    columns: dict[str, list[str]]
    overview: dict[str, Rows]
    by_language: dict[str, dict[str, Rows]]


def read(connection: Connection, outdated: Sequence[str] = ()) -> Sections:
    """No text of an `outdated` language is quoted, since its next build may withhold it."""
    query.require_tables(connection, "verdicts", "signals", "languages", "funnel", "warnings")
    database.set_variables(connection, sample_size=SAMPLE_SIZE, outdated=outdated)
    _prepare(connection)
    sections = Sections({}, {}, {})
    for name, sql in SQL.within("language").items():
        result = connection.execute(sql)
        sections.columns[name] = [column[0] for column in result.description[1:]]
        for row in result.fetchall():
            sections.by_language.setdefault(row[0], {}).setdefault(name, []).append(row[1:])
    for name, sql in SQL.within("overview").items():
        result = connection.execute(sql)
        sections.columns[name] = [column[0] for column in result.description]
        sections.overview[name] = result.fetchall()
    return sections


def metric_descriptions() -> dict[str, str]:
    columns = project.models()["signals"].columns
    # A histogram leaves out nulls, so the clause about them is dropped.
    return {name: re.sub(r"; null .*", ".", description) for name, _, description in columns}


def _prepare(connection: Connection) -> None:
    """Create the tables, views and variables that the sections share."""

    def store(name: str) -> None:
        connection.execute(f"create table {name} as {SQL[f'shared/{name}']}")

    def listed(sql: str) -> list[str]:
        return [value for (value,) in connection.execute(sql).fetchall()]

    # These exist only once an ablation has scores.
    absent = sorted({*project.tagged("ablation")} - {*query.table_names(connection)})
    views = {name: database.empty_query(project.models()[name].types) for name in absent}
    # `readings` has thirty times the sample's rows, so it is not stored.
    database.create_views(
        connection, views | {name: SQL[f"shared/{name}"] for name in ("readings", "stops")}
    )
    connection.execute(f"create macro shortened(text, most) as ({SQL['shared/shortened']})")
    labels = listed("select language from languages")
    own = "select distinct step, description from recipe_steps where is_rule and metric is null"
    conditions = [(step, masked(sql, labels)) for step, sql in connection.execute(own).fetchall()]
    database.create_table(
        connection, "conditions", {"step": "varchar", "description": "varchar"}, conditions
    )
    store("steps")
    metrics = listed("select distinct metric from steps where metric is not null")
    counts = listed("select column_name from (describe signals) where column_type = 'BIGINT'")
    database.set_variables(connection, metrics=["language_score", *metrics], counts=counts)
    store("sampled")
    store("histograms")
