"""The order of the steps from a review to a saved filter. The API and the command line share it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from fineduck.base.errors import FineduckError
from fineduck.store.workspace import Workspace
from fineduck.workflows.pipeline import Pipeline

if TYPE_CHECKING:
    from fineduck.stages.teach.results import Tuning
    from fineduck.stages.teach.review import Review

OFFLINE_DOCUMENTS = 300


def _built(pipeline: Pipeline, workspace: Workspace, languages: Sequence[str]) -> list[str]:
    """Build unless only labels have changed, or a page that has been blocked since could be shown."""
    from fineduck.sources import stamps
    from fineduck.sources.source import selector
    from fineduck.store.shards.listing import Shards

    shards = Shards(workspace)
    chosen = shards.crawled(languages)
    if stamps.stale(shards, chosen, apart_from={selector("labels")}):
        pipeline.build(languages, {})
        # Another identifier may have found other languages.
        return Shards(pipeline.open()).crawled(languages)
    return chosen


def review(pipeline: Pipeline, languages: Sequence[str], reviewer: str | None) -> "Review":
    from fineduck.stages.teach.review import Review, reviewer_name

    name = reviewer_name(reviewer)
    with pipeline.reading() as workspace:
        return Review(workspace, _built(pipeline, workspace, languages), name)


def write_page(
    pipeline: Pipeline, path: Path, languages: Sequence[str], reviewer: str | None, documents: int
) -> Path:
    from fineduck.stages.teach import pages
    from fineduck.stages.teach.review import reviewer_name

    pages.require_fit(path, documents)
    name = None if reviewer is None else reviewer_name(reviewer)
    with pipeline.reading():
        # Pages for several people differ, even where they are not named.
        asked = review(pipeline, languages, name or f"reader of {path.name}"[:80])
        return pages.write_offline(asked, path, documents, name)


def import_labels(pipeline: Pipeline, files: Sequence[str], reviewer: str | None) -> int:
    from fineduck.stages.teach import label_files

    with pipeline.reading() as workspace:
        given = label_files.read(workspace, files, reviewer)
        label_files.store(workspace, given)
        return len(given)


def tune(
    pipeline: Pipeline,
    languages: Sequence[str],
    files: Sequence[str],
    reviewer: str | None,
    examples: int,
    save: bool,
) -> "Tuning":
    from fineduck.stages.ingest import learning
    from fineduck.stages.teach import label_files
    from fineduck.stages.teach.tuning import Tuner

    if examples < 0:
        raise FineduckError(f"there cannot be {examples} examples.")
    with pipeline.reading() as workspace:
        chosen = _built(pipeline, workspace, languages)
        given = label_files.read(workspace, files, reviewer)
        tuner = Tuner(workspace, chosen, given)
        result = tuner.result(examples)
        if not (save and (result.is_better or any(each.filed_as for each in result.lessons))):
            return result
        with pipeline.writing({}) as (locked, _):
            locked.change(tuner.settings(result))
            learning.learn(locked)
            label_files.store(workspace, given)
            locked.save_settings()
        return replace(result, is_saved=True)
