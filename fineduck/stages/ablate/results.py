"""An ablation's samples, tasks and ranks, as the API returns them and the command line prints them."""

from dataclasses import astuple, dataclass

from fineduck.base.text_tables import Figure, Lines, table


@dataclass(frozen=True)
class Sample:
    """`overlapping_documents` were drawn, and passed over for holding evaluation text."""

    variant: str
    seed: int
    documents: int
    overlapping_documents: int
    tokens: int
    folder: str


@dataclass(frozen=True)
class Criteria:
    """A row of `ablation_tasks`."""

    task: str
    category: str | None
    baseline: float | None
    monotonicity: float | None
    signal_to_noise: float | None
    non_randomness: float | None
    ordering_consistency: float | None
    is_selected: bool
    rejected_for: list[str]


@dataclass(frozen=True)
class Rank:
    """A row of `ablation_ranks`."""

    task: str
    rank: int
    model: str
    step: int
    seeds: int
    score: float
    deviation: float | None
    gap: float
    noise: float | None
    within_noise_of: list[str] | None


@dataclass(frozen=True)
class Ablation:
    """`samples` is empty for loaded scores, and `tasks` and `ranks` if nothing was trained."""

    name: str
    language: str
    samples: list[Sample]
    tasks: list[Criteria]
    ranks: list[Rank]

    def __repr__(self) -> str:
        return "\n".join(_lines(self))


def _fixed(value: float | None, digits: int) -> Figure:
    return Figure("" if value is None else f"{value:.{digits}f}")


def _lines(found: Ablation) -> Lines:
    if found.samples:
        yield from table(
            ["variant", "seed", "documents", "kept out", "tokens"],
            [astuple(sample)[:5] for sample in found.samples],
        )
    if not found.tasks:
        return
    if found.samples:
        yield ""
    yield from table(
        ["task", "monotonicity", "signal to noise", "non-randomness", "ordering", "outcome"],
        [
            [
                task.task,
                _fixed(task.monotonicity, 2),
                _fixed(task.signal_to_noise, 1),
                _fixed(task.non_randomness, 1),
                _fixed(task.ordering_consistency, 2),
                "selected" if task.is_selected else f"rejected: {', '.join(task.rejected_for)}",
            ]
            for task in found.tasks
        ],
    )
    yield ""
    # The tasks that the aggregate sums up are in the report.
    has_aggregate = any(row.task == "aggregate" for row in found.ranks)
    shown = [
        row
        for row in found.ranks
        if not has_aggregate or row.task in {"aggregate", "bits_per_byte"}
    ]
    yield from table(
        ["task", "rank", "variant", "step", "score", "deviation", "within the noise of"],
        [
            [
                row.task,
                row.rank,
                row.model,
                row.step,
                _fixed(row.score, 4),
                _fixed(row.deviation, 4),
                "unknown with one seed"
                if row.within_noise_of is None
                else ", ".join(row.within_noise_of) or "none",
            ]
            for row in shown
        ],
    )
