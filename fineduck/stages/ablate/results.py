"""An ablation's samples, tasks, ranks and differences, as the API returns them and the command line prints them."""

from dataclasses import astuple, dataclass, field

from fineduck.base.text_tables import Figure, Lines, table
from fineduck.store.ablations import BITS_PER_BYTE, is_loss

_COMPARISONS = {"equal_size": "At equal size", "all_text": "With all that each has"}


@dataclass(frozen=True)
class Sample:
    """`overlapping_documents` were drawn, and passed over for holding evaluation text.

    A count model's tokens are characters, and its `folder` is empty.
    """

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
class Difference:
    """A row of `ablation_differences`."""

    comparison: str
    task: str
    model: str
    other_model: str
    is_control: bool
    characters: int
    other_characters: int
    score: float
    other_score: float
    difference: float
    low: float
    high: float
    worth: float | None
    worth_low: float | None
    worth_high: float | None
    verdict: str


@dataclass(frozen=True)
class Ablation:
    """`samples` is empty for loaded scores, and `tasks` and `ranks` if nothing was trained.

    Only the count model gives `differences`.
    """

    name: str
    language: str
    samples: list[Sample]
    tasks: list[Criteria]
    ranks: list[Rank]
    differences: list[Difference] = field(default_factory=list)

    def __repr__(self) -> str:
        return "\n".join(_lines(self))


def _fixed(value: float | None, digits: int) -> Figure:
    return Figure("" if value is None else f"{value:.{digits}f}")


def _lines(found: Ablation) -> Lines:
    if any(not sample.folder for sample in found.samples):
        yield from _counted_lines(found)
        return
    if found.samples:
        yield from table(
            ["variant", "seed", "documents", "kept out", "tokens"],
            [astuple(sample)[:5] for sample in found.samples],
        )
    if not found.tasks:
        return
    if found.samples:
        yield ""
    yield from _criteria(found)
    yield ""
    yield from _ranks(found)


def _counted_lines(found: Ablation) -> Lines:
    ranks = [row for row in found.ranks if row.task == BITS_PER_BYTE]
    yield f"After {ranks[0].step:,} characters of each variant; fewer bits are better:\n"
    yield from table(
        ["rank", "variant", BITS_PER_BYTE, "within the noise of"],
        [
            [row.rank, row.model, _fixed(row.score, 4), ", ".join(row.within_noise_of or ["none"])]
            for row in ranks
        ],
    )
    for comparison, title in _COMPARISONS.items():
        if rows := [
            row for row in found.differences if row.comparison == comparison and row.is_control
        ]:
            yield f"\n{title}, against {rows[0].other_model} ({rows[0].other_characters:,} characters):\n"
            yield from _differences(rows, [sample.variant for sample in found.samples])


def _differences(rows: list[Difference], order: list[str]) -> Lines:
    def times(worth: float | None) -> str:
        return "?" if worth is None else f"{worth:.2f}"

    rows = sorted(
        rows, key=lambda row: (row.task != BITS_PER_BYTE, row.task, order.index(row.model))
    )
    return table(
        [
            "task",
            "variant",
            "characters",
            "difference (95% interval)",
            "worth, times the text",
            "verdict",
        ],
        [
            [
                row.task,
                row.model,
                row.characters,
                f"{row.difference:+.4f} ({row.low:+.4f} to {row.high:+.4f})",
                f"{times(row.worth)} ({times(row.worth_low)} to {times(row.worth_high)})",
                row.verdict,
            ]
            for row in rows
        ],
    )


def _criteria(found: Ablation) -> Lines:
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


def _ranks(found: Ablation) -> Lines:
    # The tasks that the aggregate sums up are in the report.
    has_aggregate = any(row.task == "aggregate" for row in found.ranks)
    shown = [
        row
        for row in found.ranks
        if not has_aggregate or row.task == "aggregate" or is_loss(row.task)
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
