"""Which metrics tell two sets of documents apart, as FineWeb asked to find its own rules."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from fineduck.base.errors import FineduckError
from fineduck.base.messages import note
from fineduck.base.sql_files import SqlFiles
from fineduck.config import checks, conditions, languages
from fineduck.sources import stamps
from fineduck.stages.ask.wording import comparison_lines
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

    Removing what lies `direction` the `cut` takes these shares of the two sets. No other cut makes
    the second exceed the first by more.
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
        return "\n".join(comparison_lines(self))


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
