"""Scores on disk: `signals/scores/<scorer>/<language>/<model>/*.parquet`."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pyarrow as pa

from fineduck import scorers
from fineduck.base import storage
from fineduck.config.places import Place
from fineduck.dbt import project
from fineduck.scorers.scorer import Model
from fineduck.store import database
from fineduck.store.shards import shard_files
from fineduck.store.workspace import Workspace


def root(workspace: Workspace) -> Path:
    return workspace.signals / "scores"


def located(workspace: Workspace, model: Place) -> Model:
    return model.path if model.is_local else model.location


def _files(path: Path) -> tuple[tuple[Path, int, int], ...]:
    found = sorted(path.glob("[!.]*")) if path.is_dir() else [path]
    return tuple(
        (each, each.stat().st_size, each.stat().st_mtime_ns) for each in found if each.is_file()
    )


@cache
def _checksum(files: tuple[tuple[Path, int, int], ...]) -> str:
    return storage.fingerprint([storage.checksum(path) for path, _, _ in files])


def known_models(workspace: Workspace) -> Path:
    return root(workspace) / "models.json"


def identity(workspace: Workspace, model: Place) -> str:
    """Return a model's name, or a local model's checksum, which outlasts the model itself."""
    path = located(workspace, model)
    if not isinstance(path, Path):
        return model
    files, known = _files(path), storage.read_json(known_models(workspace)).get(model)
    if known and (not files or known["files"] == storage.fingerprint(files)):
        return str(known["checksum"])
    return _checksum(files)


def remember(workspace: Workspace, model: Place) -> None:
    """Note a local model's checksum, so that a build need not read it."""
    if isinstance(path := located(workspace, model), Path):
        entry = {"checksum": identity(workspace, model), "files": storage.fingerprint(_files(path))}
        known = known_models(workspace)
        workspace.ledger.write_json(known, storage.read_json(known) | {model: entry})


def folder(workspace: Workspace, scorer: str, language: str, identity: str) -> Path:
    return root(workspace) / scorer / language / storage.fingerprint(identity)


def files(workspace: Workspace, language: str, only_rescuing: bool = False) -> list[Path]:
    """Return the batches that each scorer's present model has scored."""
    return [
        path
        for name, scorer in scorers.registered().items()
        if scorer.rescue_rule or not only_rescuing
        if (model := workspace.settings.model_of(scorer, language))
        and (root(workspace) / name / language).exists()
        for path in sorted(
            folder(workspace, name, language, identity(workspace, model)).glob("*.parquet")
        )
    ]


def query(workspace: Workspace, languages: Iterable[str], only_rescuing: bool = False) -> str:
    paths = [path for language in languages for path in files(workspace, language, only_rescuing)]
    return database.files_query(paths, project.source_types("scores"))


def write(workspace: Workspace, folder: Path, scores: pa.Table) -> None:
    """No document's text is scored twice in a folder, so any row of a batch names it."""
    first = min(zip(map(str, scores["doc_key"]), scores["text_hash"].to_pylist(), strict=True))
    path = folder / f"{storage.fingerprint(first)}.parquet"
    shard_files.write(workspace, shard_files.conformed([scores], "scores"), path)
