"""The models' results on disk: `tables/<model>/<language>.parquet`."""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import pyarrow.parquet as pq

from fineduck.store.workspace import Workspace

# A file without rows in each folder, so that a table with no language still has its columns.
SCHEMA_FILE = "_schema.parquet"
# The one file of a model that is not about the workspace's languages.
WHOLE_FILE = "_all.parquet"
# What dbt made of one of the user's own models.
MODEL_FILE = "_model.json"
# A file of another name is the user's.
PARTITION = re.compile(r"(?:[a-z]{3}_[A-Z][a-z]{3}|_schema|_all)\.parquet")


def partitions(folder: Path, languages: Collection[str] | None = None) -> list[Path]:
    """Return a model's files for these languages, or for all."""
    return _among(folder.glob("*.parquet"), languages)


def _among(files: Iterable[Path], languages: Collection[str] | None) -> list[Path]:
    return [
        path
        for path in sorted(files)
        if PARTITION.fullmatch(path.name)
        and (languages is None or path.stem in languages or path.stem[0] == "_")
    ]


def _written(workspace: Workspace, folder: Path) -> set[Path]:
    """Also those that have been lost since."""
    return set(_among([*folder.glob("*.parquet"), *workspace.ledger.paths(folder)], None))


def publish(workspace: Workspace, staged: Mapping[str, Path], languages: Collection[str]) -> None:
    """Put the files in these models' folders in place of those that the languages had."""
    moves: dict[Path, Path] = {}
    outdated: list[Path] = []
    for model, folder in staged.items():
        target = workspace.tables / model
        target.mkdir(parents=True, exist_ok=True)
        new = {target / path.name: path for path in partitions(folder)}
        schema = target / SCHEMA_FILE
        is_alike = schema.exists() and pq.read_schema(schema) == pq.read_schema(new[schema])
        # Under another schema, other languages' files could not be read beside the new ones.
        replaced = languages if is_alike or not schema.exists() else None
        outdated += set(_among(_written(workspace, target), replaced)) - set(new)
        if is_alike:
            del new[schema]
        moves |= {source: path for path, source in new.items()}
        moves |= {path: target / path.name for path in folder.glob(MODEL_FILE)}
    workspace.ledger.move_all(moves)
    workspace.ledger.remove(outdated)


def remove_other_languages(workspace: Workspace, languages: Collection[str]) -> None:
    written = set(_among(workspace.ledger.paths(workspace.tables), None))
    workspace.ledger.remove(written - set(_among(written, languages)))
