"""Scores on disk: `signals/edu/<language>/<scorer>/*.parquet`, each folder from one model."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from fineduck import project, storage
from fineduck.build import database
from fineduck.build.shards import Shards
from fineduck.workspace import Workspace


def local_path(workspace: Workspace, model: str) -> Path | None:
    """Return where a model lies, or None for a hub's name. A relative path starts at the workspace."""
    if os.path.isabs(model) or model.startswith((".", "~")) or model.endswith(".safetensors"):
        return workspace.folder / Path(model).expanduser()
    return None


def _files(path: Path) -> tuple[tuple[Path, int, int], ...]:
    found = sorted(path.glob("[!.]*")) if path.is_dir() else [path]
    return tuple(
        (each, each.stat().st_size, each.stat().st_mtime_ns) for each in found if each.is_file()
    )


@cache
def _checksum(files: tuple[tuple[Path, int, int], ...]) -> str:
    return storage.fingerprint([storage.checksum(path) for path, _, _ in files])


def _known_models(workspace: Workspace) -> Path:
    return workspace.signals / "edu" / "models.json"


def identity(workspace: Workspace, model: str) -> str:
    """Return a hub model's name, or a local model's checksum, which outlasts the model itself."""
    path = local_path(workspace, model)
    if path is None:
        return model
    files, known = _files(path), storage.read_json(_known_models(workspace)).get(model)
    if known and (not files or known["files"] == storage.fingerprint(files)):
        return str(known["checksum"])
    return _checksum(files)


def remember(workspace: Workspace, model: str) -> None:
    """Note a local model's checksum, so that a build need not read it."""
    if path := local_path(workspace, model):
        entry = {"checksum": identity(workspace, model), "files": storage.fingerprint(_files(path))}
        known = _known_models(workspace)
        storage.write_json(known, storage.read_json(known) | {model: entry})


def folder(workspace: Workspace, language: str, model: str, is_edited: bool) -> Path:
    """A score is of the text as exported, so it does not hold under a recipe that edits otherwise."""
    scorer = storage.fingerprint(identity(workspace, model), is_edited)
    return workspace.signals / "edu" / language / scorer


def files(shards: Shards) -> dict[str, list[Path]]:
    """Return the batches that each language's present model has scored."""
    workspace = shards.workspace
    return {
        language: sorted(
            folder(workspace, language, model, treatment["is_edited"]).glob("*.parquet")
        )
        for language, treatment in shards.treatments("crawl").items()
        if (model := workspace.settings.edu_model_of(language))
        and (workspace.signals / "edu" / language).exists()
    }


def scores_query(shards: Shards, languages: Iterable[str]) -> str:
    scored = files(shards)
    paths = [path for language in languages for path in scored.get(language, [])]
    return database.files_query(paths, project.source_columns()["edu_scores"])
