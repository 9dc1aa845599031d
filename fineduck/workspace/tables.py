"""The models' results on disk: `tables/<model>/<language>.parquet`."""

from collections.abc import Collection, Mapping
from pathlib import Path

import pyarrow.parquet as pq

from fineduck.base import storage
from fineduck.workspace.folder import Workspace

# A file without rows in each folder, so that a table with no language still has its columns.
SCHEMA_FILE = "_schema.parquet"
# The one file of a model that is not about the workspace's languages.
WHOLE_FILE = "_all.parquet"
# What dbt made of one of the user's own models.
MODEL_FILE = "_model.json"


def partitions(folder: Path, languages: Collection[str] | None = None) -> list[Path]:
    """Return a model's files for these languages, or for all."""
    files = sorted(folder.glob("*.parquet"))
    return [
        path for path in files if languages is None or path.stem in languages or path.stem[0] == "_"
    ]


def publish(workspace: Workspace, staged: Mapping[str, Path], languages: Collection[str]) -> None:
    """Put the files in these models' folders in place of those that the languages had."""
    moves: dict[Path, Path] = {}
    outdated: list[Path] = []
    for model, folder in staged.items():
        target = workspace.tables / model
        target.mkdir(parents=True, exist_ok=True)
        new = {target / path.name: path for path in partitions(folder)}
        schema = target / SCHEMA_FILE
        if schema.exists() and pq.read_schema(schema) == pq.read_schema(new[schema]):
            outdated += set(partitions(target, languages)) - set(new)
            del new[schema]
        elif schema.exists():
            # Other languages' files could not be read beside the new ones.
            outdated += set(partitions(target)) - set(new)
        moves |= {source: path for path, source in new.items()}
        moves |= {path: target / path.name for path in folder.glob(MODEL_FILE)}
    storage.move_all(moves)
    for path in outdated:
        path.unlink()


def remove_other_languages(workspace: Workspace, languages: Collection[str]) -> None:
    for folder in workspace.tables.glob("*/"):
        for path in set(partitions(folder)) - set(partitions(folder, languages)):
            path.unlink()
