"""From format 2, which kept side files in a folder per version, and models' checksums in records of their own."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

from fineduck import scorers
from fineduck.base import storage
from fineduck.config.places import Place
from fineduck.store import audit, identity
from fineduck.store.shards import score_files, side_files
from fineduck.store.workspace import Workspace


def _move_files(workspace: Workspace, old: Path, new: Path) -> None:
    """A damaged file is recorded as lost in its new place, so that it is made again."""
    ledger = workspace.ledger
    for path in sorted({*ledger.paths(old), *old.glob("*.parquet")}):
        if path.exists() and not ledger.problem(path) and audit.is_readable(path):
            ledger.move_all({path: new / path.name})
        elif not (new / path.name).exists():
            ledger.mark_lost(new / path.name)
        ledger.remove([path])
    ledger.remove_folder(old)


def move_word_list_hits(workspace: Workspace) -> None:
    """Queries read these counts, and the lists that they were made from may be gone."""
    folder = side_files.WORD_LIST_HITS.folder(workspace)
    for version in sorted(folder.glob("*/")):
        _move_files(workspace, version, folder)


def drop_scans(workspace: Workspace) -> None:
    """Only a build reads these, and makes them again. The site files themselves stay."""
    ledger, sites = workspace.ledger, workspace.signals / "sites"
    ledger.remove(path for path in ledger.paths(sites) if path.parent == sites)
    benchmarks = side_files.BENCHMARK_OVERLAPS.folder(workspace)
    ledger.remove(ledger.paths(benchmarks))
    shutil.rmtree(benchmarks, ignore_errors=True)


def _old_record(workspace: Workspace, path: Path) -> dict[str, Any]:
    """The ledger's copy is right even if the file is damaged. Format 1 had no ledger."""
    if copy := workspace.ledger.record_of(path).get("copy"):
        return dict(json.loads(copy))
    return storage.read_json(path) if audit.is_readable(path) else {}


def _record_identity(workspace: Workspace, place: Place, checksum: str) -> None:
    """Without a stamp, the identity is worked out anew if the file is there."""
    record, key = identity.record_file(workspace), place.location
    entry = {key.removeprefix(os.path.join(workspace.home, "")): {"identity": checksum}}
    workspace.ledger.write_json(record, storage.read_json(record) | entry)


def record_identifier(workspace: Workspace) -> None:
    """Without its fastText model's checksum, a workspace whose model is gone would look outdated."""
    old = workspace.state / "identifier.json"
    known = _old_record(workspace, old)
    if known and known["file"] == workspace.settings.lid:
        _record_identity(workspace, workspace.settings.lid, known["checksum"])
    workspace.ledger.remove([old])


def record_scoring_models(workspace: Workspace) -> None:
    """Scores are stored under their model's checksum, which is all that is left of a deleted model."""
    old = score_files.root(workspace) / "models.json"
    for written, known in _old_record(workspace, old).items():
        model = Place.of(written, workspace.home)
        _record_identity(workspace, model, known["checksum"])
        new_id = score_files.model_id(workspace, model)
        if model.path.is_dir():
            _rename_scores(workspace, _old_folder_id(model.path), new_id)
    workspace.ledger.remove([old])


def _old_folder_id(model: Path) -> str:
    """It covered only the files at the folder's top, and not their names. A file's id is unchanged."""
    files = filter(Path.is_file, sorted(model.glob("[!.]*")))
    return storage.fingerprint(list(map(storage.checksum, files)))


def _rename_scores(workspace: Workspace, old_id: str, new_id: str) -> None:
    for scorer in scorers.registered():
        for language in sorted((score_files.root(workspace) / scorer).glob("*/")):
            old = score_files.folder(workspace, scorer, language.name, old_id)
            if old.exists():
                new = score_files.folder(workspace, scorer, language.name, new_id)
                new.mkdir(exist_ok=True)
                _move_files(workspace, old, new)


STEPS = [move_word_list_hits, drop_scans, record_identifier, record_scoring_models]
