"""The answer of `what-if`, and its wording."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from fineduck import scorers
from fineduck.base.messages import counted, some
from fineduck.base.text_tables import SHOWN_ROWS, WIDTH, Figure, Lines, number, one_line, table

Change = Literal["gained", "lost", "not_scored", "still_removed"]


@dataclass(frozen=True)
class ThresholdChange:
    """A threshold of None means that the rule is off. A new rule has no `source_before`."""

    language: str
    rule: str
    metric: str | None
    before: float | None
    after: float | None
    source_before: str | None
    source_after: str


@dataclass(frozen=True)
class Totals:
    """What a language keeps. `not_scored` would pass every rule, but lack the score that a cut needs.

    `documents_edited` are kept with a changed text, and count towards the words gained and lost.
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
        return "\n".join(_lines(self))


def _count(value: int, sign: str = "") -> Figure:
    return Figure(f"{sign if value else ''}{value:,}")


def _gains(row: Domain | Totals) -> list[Figure]:
    return [
        _count(row.documents_before),
        _count(row.documents_gained, "+"),
        _count(row.documents_lost, "-"),
    ]


def _table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> Lines:
    if not rows:
        return
    yield ""
    yield from table(columns, rows[:SHOWN_ROWS])
    if len(rows) > SHOWN_ROWS:
        yield f"({len(rows) - SHOWN_ROWS} more with --format json)"


def _limit(change: ThresholdChange, value: float | None) -> Figure:
    return number(value, "off") if change.metric or value is None else Figure("on")


def _lines(prediction: Prediction) -> Lines:
    totals = prediction.languages
    affected = [
        row for row in totals if row.documents_gained or row.documents_lost or row.documents_edited
    ]
    names = [row.language for row in affected or totals]
    yield f"{some(names, 4)} would keep{'' if affected else ' the same documents as now'}:\n"
    rows = []
    for unit in ("documents", "words"):
        before, gained, lost, after = (
            sum(getattr(row, f"{unit}_{part}") for row in affected or totals)
            for part in ("before", "gained", "lost", "after")
        )
        change = Figure(f"{after / before - 1:+.1%}" if before else "")
        rows.append(
            [unit, _count(before), _count(gained, "+"), _count(lost, "-"), _count(after), change]
        )
    yield from table(["", "now", "gained", "lost", "then", "change"], rows)
    if edited := sum(row.documents_edited for row in totals):
        yield f"\nThe words include the changes to {counted(edited, 'document')} that would stay."
    for scorer in scorers.registered().values():
        moves = (move for move in prediction.moves if move.reason_after == scorer.unscored_reason)
        if waiting := sum(move.documents for move in moves):
            yield (
                f"\nCounted apart: {counted(waiting, 'document')} would reach {scorer.cut} without a "
                f"score, and stay out until `{scorer.command}` gives them one."
            )

    place = {row.language: at for at, row in enumerate(totals)}
    yield from _table(
        ["language", "rule", "now", "then", "now from"],
        [
            [
                row.language,
                row.rule,
                _limit(row, row.before),
                _limit(row, row.after),
                row.source_before,
            ]
            for row in sorted(prediction.thresholds, key=lambda row: place[row.language])
        ],
    )
    if len(affected) > 1:
        yield from _table(
            ["language", "kept now", "gained", "lost"],
            [[row.language, *_gains(row)] for row in affected],
        )
    yield from _table(
        ["outcome now", "then", "documents"],
        [
            [move.reason_before or "kept", move.reason_after or "kept", _count(move.documents)]
            for move in prediction.moves
        ],
    )
    yield from _table(
        ["domain", "kept now", "gained", "lost"],
        [[row.host, *_gains(row)] for row in prediction.domains],
    )
    for example in prediction.examples:
        value = "" if example.value is None else f" at {number(example.value, digits=4)}"
        verb = "Gained, no longer" if example.change == "gained" else "Lost to"
        yield f"\n{verb} {example.rule}{value}: {one_line(example.url or example.id, 2000)}"
        yield f"  {one_line(example.excerpt, WIDTH - 2)}"
