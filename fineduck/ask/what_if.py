"""What a changed threshold or a new rule would do, by the models' own SQL."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from fineduck.base.errors import FineduckError
from fineduck.base.messages import some
from fineduck.base.sql_files import SqlFiles
from fineduck.config import project
from fineduck.sources import all as sources
from fineduck.sources import stamps
from fineduck.workspace import database, overrides, own_models, query, rerun, tables
from fineduck.workspace.folder import Workspace
from fineduck.workspace.shards import Shards

SQL = SqlFiles(__file__)
# The model that gives `filter_reason` its last word.
DECIDING_MODEL = "int_documents_cut"
Change = Literal["gained", "lost", "not_scored", "still_removed"]


@dataclass(frozen=True)
class ThresholdChange:
    """A threshold of None is off, and a source of None a rule that is new."""

    language: str
    rule: str
    metric: str | None
    before: float | None
    after: float | None
    source_before: str | None
    source_after: str


@dataclass(frozen=True)
class Totals:
    """What a language keeps. `not_scored` would pass every rule, but lack a cut's score."""

    language: str
    documents_before: int
    documents_gained: int
    documents_lost: int
    documents_after: int
    words_before: int
    words_gained: int
    words_lost: int
    words_after: int
    not_scored: int


@dataclass(frozen=True)
class Move:
    """Documents that go from one `filter_reason` to another; None is kept."""

    change: Change
    reason_before: str | None
    reason_after: str | None
    documents: int


@dataclass(frozen=True)
class Domain:
    host: str
    documents_before: int
    documents_gained: int
    documents_lost: int


@dataclass(frozen=True)
class Example:
    """`rule` removed the document before, or would now; `value` is its metric there."""

    change: Change
    doc_key: str
    id: str
    url: str | None
    language: str
    rule: str
    value: float | None
    excerpt: str


@dataclass(frozen=True)
class Prediction:
    thresholds: list[ThresholdChange]
    languages: list[Totals]
    moves: list[Move]
    domains: list[Domain]
    examples: list[Example]
    models: list[str]


def _require_built(workspace: Workspace, labels: list[str], conditions: Iterable[str]) -> None:
    if read := {name for condition in conditions for name in own_models.read_by(condition)}:
        if stamps.own_outdated(workspace, labels):
            raise FineduckError(
                f"the models in {workspace.models} are outdated. Run `fineduck build`."
            )
        own_models.require_no_circle(workspace, own_models.built(workspace), read)


def what_if(
    workspace: Workspace,
    names: Collection[str],
    thresholds: Mapping[str, overrides.Value],
    remove_where: Mapping[str, str],
    examples: int,
) -> Prediction:
    """Leave the change in the workspace's settings, unsaved, and return what it would do."""
    shards = Shards(workspace)
    labels = shards.crawled(names)
    changes = overrides.settings_for(workspace, labels if names else [], thresholds, remove_where)
    stamps.require_current(shards, labels)
    try:
        changed = sources.change_settings(shards, labels, changes)
    except FineduckError as error:
        # The file is sound; the change is at fault.
        raise FineduckError(str(error).removeprefix(f"{workspace.settings_file}: ")) from None

    _require_built(workspace, labels, remove_where.values())
    with database.connect(workspace) as connection, query.explained_errors():
        sources.attach(connection, shards, labels)
        connection.execute("create schema built")
        connection.execute(f"create macro url_host(url) as {project.macro('url_host', 'url')}")
        for name in ("verdicts", "thresholds"):
            files = tables.partitions(workspace.tables / name, labels)
            connection.execute(f"create view built.{name} as {database.files_query(files, {})}")
        models = rerun.rerun(connection, workspace, changed, DECIDING_MODEL)
        asked = [*thresholds, *remove_where]
        database.set_variables(connection, languages=labels, rules=asked, most=examples)
        limits = [
            ThresholdChange(**row)
            for row in database.records(connection, SQL["what_if_thresholds"])
        ]
        if unused := [rule for rule in asked if all(rule != row.rule for row in limits)]:
            raise FineduckError(
                f"{unused[0]} is no step in the recipe of {some(labels)}, so it would change "
                'nothing. `fineduck sql "from recipe_steps"` lists the steps.'
            )
        connection.execute(f"create temporary table flips as {SQL['what_if_flips']}")
        connection.execute(f"create table chosen as {SQL['what_if_chosen']}")
        return Prediction(
            limits,
            [Totals(**row) for row in database.records(connection, SQL["what_if_totals"])],
            [Move(**row) for row in database.records(connection, SQL["what_if_moves"])],
            [Domain(**row) for row in database.records(connection, SQL["what_if_domains"])],
            [Example(**row) for row in database.records(connection, SQL["what_if_examples"])],
            models,
        )
