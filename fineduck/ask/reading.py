"""What the questions share: their SQL files, and knowing whether the tables can be trusted."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from fineduck.build import database, stamps
from fineduck.build.database import Connection
from fineduck.build.shards import Shards
from fineduck.errors import FineduckError
from fineduck.languages import choose
from fineduck.messages import note, some
from fineduck.workspace import Workspace


def sql(name: str) -> str:
    return (Path(__file__).parent / "sql" / f"{name}.sql").read_text("utf-8")


def set_variables(connection: Connection, **values: str | int | Collection[str]) -> None:
    """As literals, since DuckDB imports pandas to bind a parameter, which takes longer than a query."""
    for name, value in values.items():
        if isinstance(value, str | int):
            text = database.literal(value) if isinstance(value, str) else str(value)
        else:
            text = f"[{', '.join(map(database.literal, value))}]::varchar[]"
        connection.execute(f"set variable {name} = {text}")


def records(connection: Connection, name: str) -> list[dict[str, Any]]:
    result = connection.execute(sql(name))
    columns = [column[0] for column in result.description]
    return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]


def crawled(shards: Shards, names: Collection[str]) -> list[str]:
    """Return the languages named, or all of the crawl's, and refuse a workspace that has none."""
    if labels := choose(names, shards.languages("crawl")):
        return labels
    raise FineduckError("the workspace has no documents. Run `fineduck ingest INPUT`.")


def outdated(shards: Shards, languages: Collection[str]) -> list[str]:
    """Return those of the languages that a build would decide anew."""
    from fineduck.ingest.measuring import Measurer

    measurer = Measurer.of(shards.workspace)
    measurements = (shards.measured[shard] for shard in shards.holding(languages))
    if not shards.is_complete or not all(map(measurer.is_current, measurements)):
        return list(languages)
    return list(stamps.outdated(shards, languages).wanted)


def outdated_message(languages: Collection[str]) -> str:
    return (
        f"the tables of {some(languages)} are missing or older than the inputs and settings. "
        "Run `fineduck build`."
    )


def require_current(shards: Shards, languages: Collection[str]) -> None:
    if stale := outdated(shards, languages):
        raise FineduckError(outdated_message(stale))


def warn_if_outdated(workspace: Workspace) -> None:
    # A moved workspace may lack its blocklist or published values, and can be queried all the same.
    with suppress(FineduckError):
        shards = Shards(workspace)
        built = sorted(stamps.read(workspace).keys() & shards.languages())
        if built and (stale := stamps.outdated(shards, built).wanted):
            note(f"Warning: {outdated_message(stale)}")
