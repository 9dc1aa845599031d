"""The order of the steps from a judge's labels to Edu scores."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fineduck.base import storage
from fineduck.base.hub import is_no_path
from fineduck.base.messages import note, some
from fineduck.config import languages
from fineduck.stages.edu import annotation, training
from fineduck.stages.edu.labels import Labelled
from fineduck.store.queries import query
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from fineduck.workflows.pipeline import Pipeline

_SCORES = (
    "select language, int_score, count(*) from edu_scores semi join "
    "(from int_documents_decided where filter_reason is null) using (doc_key, language) group by all"
)


def sample(pipeline: Pipeline, names: Sequence[str], size: int, seed: int) -> list[annotation.Page]:
    pipeline.build(names, {})
    return annotation.sample(pipeline.open(), names, size, seed)


def train(
    pipeline: Pipeline, labelled: Labelled, names: Sequence[str], output: Path | None, **how: Any
) -> tuple[training.Evaluation, Path]:
    """Write a model to `output`, or else into the workspace, as the Edu model of these languages."""
    chosen = [] if output else _resolved(pipeline.open(), names or labelled.languages)
    head, evaluation = training.train(labelled, **how)
    if output:
        head.write(output)
        return evaluation, output
    kind = "encoder" if how["encoder"] else "ngrams"
    name = f"edu/models/{kind}-{storage.fingerprint(head.to_bytes().hex())}.safetensors"
    # Opened again, since the settings may have changed during a long training.
    workspace = pipeline.open()
    head.write(workspace.folder / name)
    with workspace.lock():
        workspace.change(_model_setting(workspace, name, chosen))
        workspace.save_settings()
    note(f"It is now the Edu model of {some(chosen) or 'the workspace'}. Next: fineduck edu score")
    return evaluation, workspace.folder / name


def score(
    pipeline: Pipeline, names: Sequence[str], model: str | None
) -> tuple[int, Counter[tuple[str, int | None]]]:
    """Return how many documents got a score, and how many there are of each language and score."""
    changes = {}
    if model:
        workspace = pipeline.open()
        if not is_no_path(model, Path.cwd()):
            model = os.path.abspath(os.path.expanduser(model))
        changes = _model_setting(workspace, model, _resolved(workspace, names))
    scored = pipeline.score("edu", names, changes)
    with query.connect(pipeline.open(), _SCORES) as connection, query.explained_errors():
        rows = connection.execute(_SCORES).fetchall()
    return scored, Counter({(language, value): count for language, value, count in rows})


def _resolved(workspace: Workspace, names: Sequence[str]) -> list[str]:
    """A full label may name a language that the workspace does not have yet."""
    present = Shards(workspace).languages()
    return sorted(
        {languages.resolve(name, () if languages.is_label(name) else present) for name in names}
    )


def _model_setting(workspace: Workspace, model: str, chosen: Sequence[str]) -> dict[str, Any]:
    if chosen:
        return workspace.for_languages(chosen, {"edu_model": model})
    if own := [label for label, each in workspace.settings.languages.items() if each.edu_model]:
        note(f"The model under [languages] still holds for {some(own)}. Change it with --language.")
    return {"edu_model": model}
