"""What a changed threshold, a new rule or another recipe would do, by the models' own SQL."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Literal

from fineduck.base.errors import FineduckError
from fineduck.base.messages import some
from fineduck.base.sql_files import SqlFiles
from fineduck.sources import all as sources
from fineduck.sources import stamps
from fineduck.stages.ask.wording import prediction_lines
from fineduck.store import database, own_models, tables
from fineduck.store.database import Connection
from fineduck.store.queries import overrides, query, rerun
from fineduck.store.shards import catalog
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

SQL = SqlFiles(__file__)
# The model that gives `filter_reason` its last word.
DECIDING_MODEL = "int_documents_cut"
Change = Literal["gained", "lost", "not_scored", "still_removed"]
# Gives a copy of the workspace in which these changes are made and these languages built.
Trial = Callable[[Workspace, Mapping[str, Any], Sequence[str]], AbstractContextManager[Workspace]]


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
    """What a language keeps. `not_scored` would pass every rule, but lack a cut's score.

    `documents_edited` stay with another text, and the words gained and lost include theirs.
    """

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
    documents_edited: int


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

    def __repr__(self) -> str:
        return "\n".join(prediction_lines(self))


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
    recipe: str | None,
    trial: Trial,
) -> Prediction:
    """Leave the change in the workspace's settings, unsaved, and return what it would do."""
    shards, extractor = Shards(workspace), workspace.settings.extractor
    labels = shards.crawled(names)
    chosen = labels if names else []
    changes = overrides.settings_for(workspace, chosen, thresholds, remove_where, recipe)
    stamps.require_current(shards, labels)
    with database.connect(workspace) as connection:
        _attach_built(connection, shards, labels)
        try:
            changed = sources.change_settings(shards, labels, changes)
        except FineduckError as error:
            # The file is sound; the change is at fault.
            raise FineduckError(str(error).removeprefix(f"{workspace.settings_file}: ")) from None
        _require_built(workspace, labels, remove_where.values())
        asked = [*thresholds, *remove_where]
        database.set_variables(connection, rules=asked, most=examples, has_recipe=bool(recipe))

        entries = catalog.entries(workspace).values()
        is_reread = workspace.settings.extractor != extractor and any(e.has_pages for e in entries)
        if is_reread or stamps.outdate_texts(shards, labels):
            with trial(workspace, changes, chosen) as copy, query.explained_errors():
                tried = Shards(copy)
                sources.attach(connection, tried, chosen or tried.languages("crawl"))
                database.set_variables(connection, is_reread=is_reread)
                return _prediction(connection, "what_if_trial_flips", labels, asked, [])
        with query.explained_errors():
            sources.attach(connection, shards, labels)
            models = rerun.rerun(connection, workspace, changed, DECIDING_MODEL)
            return _prediction(connection, "what_if_flips", labels, asked, models)


def _attach_built(connection: Connection, shards: Shards, labels: list[str]) -> None:
    """The schema `built` holds the workspace as it is."""
    connection.execute("create schema built")
    database.create_macros(connection, "url_host")
    stored = shards.views(labels)
    views = {f"built.{name}": stored[f"workspace.{name}"] for name in ("documents", "signals")}
    for name in ("verdicts", "thresholds", "outcomes", "domains", "int_recipe_choices"):
        files = tables.partitions(shards.workspace.tables / name, labels)
        views[f"built.{name}"] = database.files_query(files, {})
    database.create_views(connection, views)


def _prediction(
    connection: Connection, flips: str, labels: list[str], asked: list[str], models: list[str]
) -> Prediction:
    limits = [
        ThresholdChange(**row) for row in database.records(connection, SQL["what_if_thresholds"])
    ]
    if unused := [rule for rule in asked if all(rule != row.rule for row in limits)]:
        raise FineduckError(
            f"{unused[0]} is no step in the recipe of {some(labels)}, so it would change "
            'nothing. `fineduck sql "from recipe_steps"` lists the steps.'
        )
    connection.execute(f"create temporary table flips as {SQL[flips]}")
    connection.execute(f"create table chosen as {SQL['what_if_chosen']}")
    return Prediction(
        limits,
        [Totals(**row) for row in database.records(connection, SQL["what_if_totals"])],
        [Move(**row) for row in database.records(connection, SQL["what_if_moves"])],
        [Domain(**row) for row in database.records(connection, SQL["what_if_domains"])],
        [Example(**row) for row in database.records(connection, SQL["what_if_examples"])],
        models,
    )
