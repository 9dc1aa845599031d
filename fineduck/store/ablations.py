"""Ablations on disk: `ablations/<name>/`, whose `scores.parquet` is the source of their models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from fineduck.base.errors import FineduckError
from fineduck.dbt import project
from fineduck.store import database
from fineduck.store.workspace import Workspace

BITS_PER_BYTE = "bits_per_byte"
RESERVED_TASKS = (BITS_PER_BYTE, "aggregate")
SCORES = "scores.parquet"

# Model, seed, step and task, to the score.
Scores = dict[tuple[str, int, int, str], float]


@dataclass(frozen=True)
class TaskFacts:
    baseline: float | None = None
    category: str | None = None
    min_signal_to_noise: float | None = None


def folder(workspace: Workspace, name: str) -> Path:
    return workspace.folder / "ablations" / name


def require_untrained(sample: Path) -> None:
    """A model may have cost days, so a changed command does not write over it."""
    if any(sample.glob("checkpoint-*")):
        raise FineduckError(
            f"{sample} holds a model that was trained on other data or settings. Give another "
            f"--name, or delete {sample.parents[1]}."
        )


def is_loss(task: str) -> bool:
    return task.endswith(BITS_PER_BYTE)


def category_of(row: Mapping[str, object]) -> str | None:
    """A second spelling would count as a category of its own in the aggregate."""
    return " ".join(str(row.get("category") or "").casefold().replace("_", " ").split()) or None


def write_scores(
    workspace: Workspace, name: str, language: str, scores: Scores, facts: Mapping[str, TaskFacts]
) -> None:
    types = project.source_types("ablation_scores")
    del types["ablation"]
    rows: list[Sequence[object]] = []
    for (model, seed, step, task), score in sorted(scores.items()):
        known = facts.get(task, TaskFacts())
        about = (known.category, known.baseline, not is_loss(task), known.min_signal_to_noise)
        rows.append((language, model, seed, step, task, score, *about))
    with (
        database.connect(workspace) as connection,
        workspace.ledger.replacing(folder(workspace, name) / SCORES) as temporary,
    ):
        database.create_table(connection, "scores", types, rows)
        connection.execute(f"copy scores to {database.literal(temporary)} (format parquet)")


def query(workspace: Workspace) -> str:
    """Return a query for all scores, or ''. Each ablation is named by its folder, so it can be moved."""
    queries = [
        f"select {database.literal(path.parent.name)} as ablation, * from ({database.files_query([path], {})})"
        for path in sorted(workspace.folder.glob(f"ablations/*/{SCORES}"))
        if not workspace.ledger.problem(path)
    ]
    return " union all ".join(queries)
