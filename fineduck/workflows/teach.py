"""The order of the steps from a review to a saved filter. The API and the command line share it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fineduck.base.errors import FineduckError
from fineduck.sources import stamps
from fineduck.sources.source import selector
from fineduck.stages.ingest import learning
from fineduck.stages.teach import label_files, pages
from fineduck.stages.teach.results import Tuning
from fineduck.stages.teach.review import Review, reviewer_name
from fineduck.stages.teach.tuning import Tuner
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from fineduck.workflows.pipeline import Pipeline


def _built(pipeline: Pipeline, workspace: Workspace, languages: Sequence[str]) -> list[str]:
    """Build outdated tables, so that no page is shown that has been blocked since. Return the languages.

    New labels alone need no build, since the pool reads them afresh.
    """
    shards = Shards(workspace)
    chosen = shards.crawled(languages)
    if stamps.stale(shards, chosen, apart_from={selector("labels")}):
        pipeline.build(languages, {})
        # If the identifier has changed, so may the languages.
        return Shards(pipeline.open()).crawled(languages)
    return chosen


def review(pipeline: Pipeline, languages: Sequence[str], reviewer: str | None) -> Review:
    name = reviewer_name(reviewer)
    with pipeline.reading() as workspace:
        return Review(workspace, _built(pipeline, workspace, languages), name)


def write_page(
    pipeline: Pipeline, path: Path, languages: Sequence[str], reviewer: str | None, documents: int
) -> Path:
    pages.check_offline(path, documents)
    name = None if reviewer is None else reviewer_name(reviewer)
    with pipeline.reading():
        # The name seeds the draw, so unnamed pages for several people hold different texts.
        asked = review(pipeline, languages, name or f"reader of {path.name}"[:80])
        return pages.write_offline(asked, path, documents, name)


def import_labels(pipeline: Pipeline, files: Sequence[str], reviewer: str | None) -> int:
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
) -> Tuning:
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
