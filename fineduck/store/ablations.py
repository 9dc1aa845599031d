"""Ablations on disk: `ablations/<name>/`, whose `scores.parquet` is the source of their models."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

from fineduck.base.errors import FineduckError
from fineduck.dbt import project
from fineduck.store import database
from fineduck.store.workspace import Workspace

BITS_PER_BYTE = "bits_per_byte"
SCORES = "scores.parquet"

# Model, seed, step and task.
Key = tuple[str, int, int, str]
Scores = dict[Key, float]


@dataclass(frozen=True)
class TaskFacts:
    baseline: float | None = None
    category: str | None = None
    min_signal_to_noise: float | None = None


@dataclass(frozen=True)
class Replicates:
    """What a count model's interval rests on. The source `ablation_scores` describes the fields."""

    is_control: bool | None = None
    is_equal_size: bool | None = None
    characters: list[int] | None = None
    block_bytes: list[int] | None = None
    block_bits: list[list[float]] | None = None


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
    workspace: Workspace,
    name: str,
    language: str,
    scores: Scores,
    facts: Mapping[str, TaskFacts],
    replicates: Mapping[Key, Replicates] = {},
) -> None:
    types = project.source_types("ablation_scores")
    del types["ablation"]
    rows: list[Sequence[object]] = []
    for (model, seed, step, task), score in sorted(scores.items()):
        known = facts.get(task, TaskFacts())
        about = (known.category, known.baseline, not is_loss(task), known.min_signal_to_noise)
        more = astuple(replicates.get((model, seed, step, task), Replicates()))
        rows.append((language, model, seed, step, task, score, *about, *more))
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
    # Only the scores of a count model need have all columns.
    columns = database.empty_query(project.source_types("ablation_scores"))
    return " union all by name ".join([columns, *queries]) if queries else ""
