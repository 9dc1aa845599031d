"""The answers of what-if, compare and lineage, written for people."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from fineduck import scorers
from fineduck.base.lists import Listed
from fineduck.base.messages import counted, some
from fineduck.base.text_tables import (
    SHOWN_ROWS,
    SIGNS,
    WIDTH,
    Figure,
    Lines,
    figure,
    number,
    one_line,
    table,
)
from fineduck.config import checks

if TYPE_CHECKING:
    from fineduck.stages.ask.compare import Comparison
    from fineduck.stages.ask.lineage import Column
    from fineduck.stages.ask.what_if import Domain, Prediction, ThresholdChange, Totals


def _count(value: int, sign: str = "") -> Figure:
    return Figure(f"{sign if value else ''}{value:,}")


def _gains(row: "Domain | Totals") -> list[Figure]:
    return [
        _count(row.documents_before),
        _count(row.documents_gained, "+"),
        _count(row.documents_lost, "-"),
    ]


def _share(value: float | None) -> Figure:
    return Figure("" if value is None else f"{value:.1%}")


def _table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> Lines:
    if not rows:
        return
    yield ""
    yield from table(columns, rows[:SHOWN_ROWS])
    if len(rows) > SHOWN_ROWS:
        yield f"({len(rows) - SHOWN_ROWS} more with --format json)"


def _limit(change: "ThresholdChange", value: float | None) -> Figure:
    return number(value, "off") if change.metric or value is None else Figure("on")


def prediction_lines(prediction: "Prediction") -> Lines:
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
    if prediction.moves:
        yield from _table(
            ["outcome now", "then", "documents"],
            [
                [move.reason_before or "kept", move.reason_after or "kept", _count(move.documents)]
                for move in prediction.moves
            ],
        )
    if prediction.domains:
        yield from _table(
            ["domain", "kept now", "gained", "lost"],
            [[row.host, *_gains(row)] for row in prediction.domains],
        )
    for example in prediction.examples:
        value = "" if example.value is None else f" at {figure(example.value, 4)}"
        verb = "Gained, no longer" if example.change == "gained" else "Lost to"
        yield f"\n{verb} {example.rule}{value}: {one_line(example.url or example.id, 2000)}"
        yield f"  {one_line(example.excerpt, WIDTH - 2)}"


def comparison_lines(found: "Comparison") -> Lines:
    shared = f", {found.shared_documents:,} of them in both sets" if found.shared_documents else ""
    yield (
        f"{found.good_documents:,} good and {counted(found.bad_documents, 'bad document')}{shared}."
    )
    if max(found.good_documents, found.bad_documents) > found.sample:
        yield f"Figures are from at most {found.sample:,} of each."
    if min(found.good_documents, found.bad_documents) < 100:
        yield "With so few, a cut may fit by chance."
    yield ""
    cuts = [
        f"{SIGNS[row.direction]} {row.cut:.15g}" if row.cut is not None else ""
        for row in found.metrics
    ]
    yield from table(
        [
            "metric",
            "distance",
            "good median",
            "bad median",
            "remove if",
            "good lost",
            "bad removed",
        ],
        [
            [
                row.metric,
                Figure(f"{row.distance:.3f}"),
                number(row.good_median, digits=4),
                number(row.bad_median, digits=4),
                cut,
                _share(row.good_removed),
                _share(row.bad_removed),
            ]
            for row, cut in zip(found.metrics, cuts, strict=True)
        ],
    )
    for row, cut in zip(found.metrics, cuts, strict=True):
        # Only a scorer's own rules may read its scores.
        if cut and (row.rules or row.metric not in checks.score_metrics()):
            change = (
                f"--set {row.rules[0]}={row.cut:.15g}"
                if row.rules
                else f'--remove-where "cut_{row.metric}={row.metric} {cut}"'
            )
            chosen = "".join(f" --language {label}" for label in found.languages)
            yield f"\nTo try a cut: fineduck what-if{chosen} {change}"
            break


def _by_table(names: Iterable[str]) -> list[str]:
    columns = defaultdict(list)
    for name in names:
        parent, _, column = name.rpartition(".")
        columns[parent].append(column)
    return [
        f"{parent}.{own[0]}" if len(own) == 1 else f"{parent}.({', '.join(own)})"
        for parent, own in columns.items()
    ]


def _wrapped(text: str, indent: str) -> str:
    return textwrap.fill(
        text, WIDTH, initial_indent=indent, subsequent_indent=" " * (len(indent) + 4)
    )


def lineage_lines(columns: Sequence["Column"]) -> Lines:
    # Columns that one table merely copies from another share a line.
    groups: dict[tuple[str, ...], list[Column]] = defaultdict(list)
    for column in columns:
        model, _, name = column.name.rpartition(".")
        parents = [each.removesuffix(f".{name}") for each in column.inputs]
        is_copy = len(parents) == 1 and parents != column.inputs
        if column.kind == "model":
            groups[(model, *parents) if is_copy else (column.name,)].append(column)
    for key, own in groups.items():
        yield _wrapped(_by_table(column.name for column in own)[0], "")
        inputs = [f"the same of {key[1]}"] if len(own) > 1 else _by_table(own[0].inputs)
        for line in inputs or ["constants alone"]:
            yield _wrapped(line, "  <- ")
    for kind in ("source", "seed"):
        if names := sorted(column.name for column in columns if column.kind == kind):
            yield f"\n{kind.title()}s:"
            for line in _by_table(names):
                yield _wrapped(line, "  ")


class Lineage(Listed):
    def _lines(self) -> Lines:
        return lineage_lines(self)
