"""What the report shows. Each file under `queries/` is a section, and covers all languages at once."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fineduck import project, query
from fineduck.build import database, tables
from fineduck.build.database import Connection

QUERIES = Path(__file__).parent / "queries"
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
    for path in sorted(QUERIES.glob("overview/*.sql")):
        sections.columns[path.stem], sections.overview[path.stem] = _run(connection, path)
    for path in sorted(QUERIES.glob("language/*.sql")):
        columns, rows = _run(connection, path)
        sections.columns[path.stem] = columns[1:]
        for row in rows:
            sections.by_language.setdefault(row[0], {}).setdefault(path.stem, []).append(row[1:])
    return sections


def metric_descriptions() -> dict[str, str]:
    columns = project.described("models")["signals"]["columns"]
    # A histogram has no nulls to explain.
    return {column["name"]: re.sub(r"; null .*", ".", column["description"]) for column in columns}


def _prepare(connection: Connection) -> None:
    def share(kind: str, name: str) -> None:
        sql = (QUERIES / "shared" / f"{name}.sql").read_text("utf-8")
        connection.execute(f"create temporary {kind} {name} as {sql}")

    for name in sorted(set(project.ablation_views()) - set(query.table_names(connection))):
        nothing = database.empty_query(tables.column_types(name))
        connection.execute(f"create temporary view {name} as {nothing}")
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


def _run(connection: Connection, path: Path) -> tuple[list[str], Rows]:
    result = connection.execute(path.read_text("utf-8"))
    return [column[0] for column in result.description], result.fetchall()
