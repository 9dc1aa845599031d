"""The steps from stored documents to built tables, which many commands start with.

Each needs the lock, and imports its stages when it runs, so that a query does not wait for them.
"""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from fineduck import scorers
from fineduck.base.errors import FineduckError, user_errors
from fineduck.store.workspace import Workspace

if TYPE_CHECKING:
    from fineduck.store.executor import Executor


def look_ahead(workspace: Workspace, workers: int | None) -> None:
    """Find opt-outs, listed words and taken-down texts. This precedes the repairs, which leave those out."""
    from fineduck.stages.ingest import listed_words
    from fineduck.stages.rights import scanning
    from fineduck.stages.takedown import scanning as takedowns

    scanning.scan(workspace, workers)
    listed_words.count(workspace, workers)
    takedowns.scan(workspace, workers)


def measure(workspace: Workspace, executor: "Executor") -> None:
    from fineduck.sources import all as sources
    from fineduck.stages.ingest import run as ingest

    planned = ingest.plan_updating(workspace)
    sources.check(workspace)
    workspace.save_settings()
    ingest.extract(planned, executor)
    look_ahead(workspace, workspace.workers)
    if planned.to_extract or planned.to_reuse:
        ingest.measure(planned, executor)
    else:
        ingest.measure_outdated(planned.method, executor)


def build(
    workspace: Workspace, executor: "Executor", languages: Sequence[str], also: Collection[str] = ()
) -> list[str]:
    """Build these languages, or all, and any that has lost a file."""
    from fineduck.stages.build import run as models
    from fineduck.stages.check import mending
    from fineduck.stages.decontaminate.scanning import scan
    from fineduck.stages.score.run import score_early
    from fineduck.store.shards.listing import Shards

    measure(workspace, executor)
    scan(workspace, workspace.workers)
    lost_scores = mending.take_lost_scores(workspace)
    if languages and (also or workspace.lost or lost_scores):
        present = Shards(workspace).languages()
        more = {*also, *(language for _, language, _ in lost_scores)}.intersection(present)
        languages = [*languages, *more, *mending.lost_languages(workspace, present)]
    score_early(workspace, languages, executor.jobs)
    built = sorted(models.build(workspace, languages, executor.jobs))
    for scorer, language, paths in lost_scores:
        if mending.are_in_use(workspace, scorer, language, paths):
            try:
                with user_errors():
                    score_and_build(workspace, executor, [language], [scorer], only_cut=False)
            except FineduckError as error:
                raise FineduckError(
                    f"{paths[0]} is lost, and scoring its documents again failed: {error} To do "
                    "without these scores, take their model out of the settings."
                ) from None
        workspace.ledger.remove(path for path in paths if not path.exists())
    return built


def score_and_build(
    workspace: Workspace,
    executor: "Executor",
    languages: Sequence[str],
    names: Sequence[str],
    only_cut: bool,
) -> int:
    from fineduck.stages.score.run import score

    total = 0
    for name in names:
        scorer = scorers.registered()[name]
        if count := score(workspace, scorer, languages, executor.jobs, only_cut):
            build(workspace, executor, languages)
        total += count
    return total
