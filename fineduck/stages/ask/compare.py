"""Which metrics tell two sets of documents apart, as FineWeb asked to find its own rules."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note
from fineduck.base.sql_files import SqlFiles
from fineduck.base.text_tables import SIGNS, Figure, Lines, number, share, table
from fineduck.config import checks, conditions, languages
from fineduck.sources import stamps
from fineduck.store import database
from fineduck.store.queries import query, statements, warehouse
from fineduck.store.shards import input_columns
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

SQL = SqlFiles(__file__)
SAMPLE = 50_000


@dataclass(frozen=True)
class Difference:
    """`distance` is Wasserstein's, in pooled standard deviations; `raw_distance` in the metric's unit.

    Removing the documents above or below `cut` takes `good_removed` and `bad_removed` of the two
    sets. It is the cut with the largest gap between those shares.
    """

    metric: str
    distance: float
    raw_distance: float
    good_median: float
    bad_median: float
    direction: Literal["above", "below"] | None
    cut: float | None
    good_removed: float | None
    bad_removed: float | None
    rules: list[str]


@dataclass(frozen=True)
class Comparison:
    """A set larger than `sample` is measured on that many of its documents."""

    languages: list[str]
    good_documents: int
    bad_documents: int
    shared_documents: int
    sample: int
    metrics: list[Difference]

    def __repr__(self) -> str:
        return "\n".join(_lines(self))


def compare(workspace: Workspace, good: str, bad: str | None, names: Collection[str]) -> Comparison:
    shards = Shards(workspace)
    labels = languages.choose(names, shards.languages("crawl"))
    is_good = conditions.single(good, "the good set")
    is_bad = "is_good is not true" if bad is None else conditions.single(bad, "the bad set")
    if statements.copies_to_file(f"{is_good} {is_bad}"):
        raise FineduckError("a condition may only read. Leave out the copy.")
    with database.connect(workspace) as connection, query.explained_errors():
        warehouse.attach(connection, shards, labels)
        query.require_tables(connection, "verdicts")
        if outdated := stamps.stale(shards, labels):
            note(f"Warning: {stamps.stale_message(outdated)}")
        connection.execute(f"create view candidates as {SQL['compare_candidates']}")
        sets = connection.sql(
            f"select doc_key, ({is_good}) as is_good, ({is_bad}) as is_bad from candidates"
        )
        for name, kind in zip(("good", "bad"), sets.types[1:], strict=True):
            conditions.require_boolean(str(kind), f"the {name} set")
        sets.filter("is_good or is_bad").create("sets")
        (sizes,) = database.records(connection, SQL["compare_sizes"])
        for name in ("good", "bad"):
            if not sizes[f"{name}_documents"]:
                raise FineduckError(f"no document is in the {name} set. Widen its condition.")
        own = [*input_columns.numeric(workspace), *workspace.settings.word_lists]
        database.set_variables(connection, metrics=[*checks.metrics(), *own], most=SAMPLE)
        rows = database.records(connection, SQL["compare_metrics"])
    return Comparison(
        labels if names else [], **sizes, sample=SAMPLE, metrics=[Difference(**row) for row in rows]
    )


def _lines(found: Comparison) -> Lines:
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
                share(row.good_removed),
                share(row.bad_removed),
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
