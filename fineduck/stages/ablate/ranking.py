"""Stores an ablation's scores, and reads the tasks' criteria, the ranks and the differences from the dbt models."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import fields
from typing import Any

from fineduck.base.errors import FineduckError
from fineduck.base.messages import note, some
from fineduck.stages.ablate.results import Ablation, Criteria, Difference, Rank, Sample
from fineduck.store import ablations as store
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.queries import warehouse
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace


def rank(
    workspace: Workspace,
    name: str,
    language: str,
    scores: store.Scores,
    facts: Mapping[str, store.TaskFacts],
    samples: Sequence[Sample] = (),
    replicates: Mapping[store.Key, store.Replicates] = {},
) -> Ablation:
    store.write_scores(workspace, name, language, scores, facts, replicates)
    # A writer that holds the lock renews the warehouse itself.
    with suppress(FineduckError), workspace.lock():
        warehouse.refresh(workspace)
    with database.connect(workspace) as connection:
        warehouse.attach(connection, Shards(workspace), [language])
        tasks = _rows(connection, "ablation_tasks", name, Criteria)
        ranks = _rows(connection, "ablation_ranks", name, Rank)
        differences = (
            _rows(connection, "ablation_differences", name, Difference) if replicates else []
        )
    if unranked := sorted({row.task for row in tasks} - {row.task for row in ranks}):
        note(
            f"Warning: {some(unranked)} cannot be ranked, as no step has a score for each of "
            f"{some(sorted({model for model, *_ in scores}))}."
        )
    ranks.sort(key=lambda row: (row.task != "aggregate", row.task != store.BITS_PER_BYTE))
    return Ablation(name, language, list(samples), tasks, ranks, differences)


def _rows(connection: Connection, table: str, name: str, kind: Any) -> list[Any]:
    columns = ", ".join(field.name for field in fields(kind))
    selected = f"select {columns} from {table} where ablation = {database.literal(name)}"
    return [kind(*row) for row in connection.execute(f"{selected} order by all").fetchall()]
