"""An ablation's samples, tasks and ranks, written for people."""

from dataclasses import astuple
from typing import TYPE_CHECKING

from fineduck.base.text_tables import Figure, Lines, table

if TYPE_CHECKING:
    from fineduck.stages.ablate.ranking import Ablation


def _fixed(value: float | None, digits: int) -> Figure:
    return Figure("" if value is None else f"{value:.{digits}f}")


def ablation_lines(found: "Ablation") -> Lines:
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
