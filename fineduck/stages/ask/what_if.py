"""What a changed threshold, a new rule or another recipe would do, by the models' own SQL."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

from fineduck.base.errors import FineduckError
from fineduck.base.messages import some
from fineduck.base.sql_files import SqlFiles
from fineduck.sources import all as sources
from fineduck.sources import stamps
from fineduck.stages.ask.prediction import (
    Domain,
    Example,
    Move,
    Prediction,
    ThresholdChange,
    Totals,
)
from fineduck.store import database, own_models, tables
from fineduck.store.database import Connection
from fineduck.store.queries import overrides, query, rerun
from fineduck.store.shards import catalog
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

SQL = SqlFiles(__file__)
# The last model that changes `filter_reason`.
DECIDING_MODEL = "int_documents_cut"
# Given changed settings and languages, yields a copy of the workspace that is built with them.
Trial = Callable[[Workspace, Mapping[str, Any], Sequence[str]], AbstractContextManager[Workspace]]


def _require_built(workspace: Workspace, labels: list[str], conditions: Iterable[str]) -> None:
    """The user's models that new conditions read must be current."""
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
            # The mistake is in the arguments, so the message should not name the settings file.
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
    """Create the schema `built`, which shows the workspace before the change."""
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
    limits = database.records(connection, SQL["what_if_thresholds"])
    if unused := [rule for rule in asked if all(rule != row["rule"] for row in limits)]:
        raise FineduckError(
            f"{unused[0]} is no step in the recipe of {some(labels)}, so it would change "
            'nothing. `fineduck sql "from recipe_steps"` lists the steps.'
        )
    connection.execute(f"create temporary table flips as {SQL[flips]}")
    connection.execute(f"create table chosen as {SQL['what_if_chosen']}")
    return Prediction(
        [ThresholdChange(**row) for row in limits],
        [Totals(**row) for row in database.records(connection, SQL["what_if_totals"])],
        [Move(**row) for row in database.records(connection, SQL["what_if_moves"])],
        [Domain(**row) for row in database.records(connection, SQL["what_if_domains"])],
        [Example(**row) for row in database.records(connection, SQL["what_if_examples"])],
        models,
    )
