"""Scores on disk, in batches: `signals/scores/<scorer>/<language>/<model>/*.parquet`.

They are no side files, since a score is costly: it stays valid for as long as its model and its
text are the same, whatever else happens to the shard.
"""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path

import pyarrow as pa

from fineduck import scorers
from fineduck.base import storage
from fineduck.config.places import Place
from fineduck.dbt import project
from fineduck.scorers.scorer import Scorer
from fineduck.store import database, identity
from fineduck.store.shards import shard_files
from fineduck.store.workspace import Workspace

_ID_DIGITS = 16


def root(workspace: Workspace) -> Path:
    return workspace.signals / "scores"


def model_id(workspace: Workspace, model: Place) -> str:
    """Return a model's name, or 16 digits for a local model's content, even if it has been deleted."""
    if not model.is_local:
        return model.location
    found = identity.of(workspace, model, outlives=True)
    return found if len(found) == _ID_DIGITS else storage.fingerprint([found])


def folder(workspace: Workspace, scorer: str, language: str, model_id: str) -> Path:
    return root(workspace) / scorer / language / storage.fingerprint(model_id)


def batches(
    workspace: Workspace, languages: Iterable[str], only_early: bool = False
) -> Iterator[tuple[str, Path]]:
    """Yield each batch that a scorer's present model has scored, with its language."""
    id_of = cache(partial(model_id, workspace))
    for language in languages:
        for name, scorer in scorers.every().items():
            model = workspace.settings.model_of(scorer, language)
            is_wanted = scorer.is_early or not only_early
            if model and is_wanted and (root(workspace) / name / language).exists():
                paths = folder(workspace, name, language, id_of(model)).glob("*.parquet")
                yield from ((language, path) for path in sorted(paths))


def query(workspace: Workspace, languages: Iterable[str], only_early: bool = False) -> str:
    paths = [path for _, path in batches(workspace, languages, only_early)]
    return database.files_query(paths, project.source_types("scores"))


def write(workspace: Workspace, scorer: Scorer, folder: Path, scores: pa.Table) -> None:
    """A batch is named after one of its rows, which no other batch in the folder can have."""
    first = min(zip(map(str, scores["doc_key"]), scores["text_hash"].to_pylist(), strict=True))
    path = folder / f"{storage.fingerprint(first)}.parquet"
    with workspace.ledger.replacing(path, made_from=scorer.code()) as temporary:
        shard_files.write_unrecorded(shard_files.conformed([scores], "scores"), temporary, 8192)
