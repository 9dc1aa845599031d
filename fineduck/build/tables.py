"""The models' results on disk: `tables/<model>/<language>.parquet`."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from graphlib import TopologicalSorter
from pathlib import Path

import duckdb
import pyarrow.parquet as pq

from fineduck import project, storage
from fineduck.ablate import store as ablations
from fineduck.build import database
from fineduck.build.database import Connection
from fineduck.workspace import Workspace

# A file without rows in each folder, so that a table with no language still has its columns.
SCHEMA_FILE = "_schema.parquet"
# The one file of a model that is not about the workspace's languages.
WHOLE_FILE = "_all.parquet"


def column_types(model: str) -> dict[str, str]:
    return project.column_types(project.described("models")[model])


def partitions(folder: Path, languages: Collection[str] | None = None) -> list[Path]:
    """Return a model's files for these languages, or for all."""
    files = sorted(folder.glob("*.parquet"))
    return [
        path for path in files if languages is None or path.stem in languages or path.stem[0] == "_"
    ]


def attach(
    connection: Connection,
    workspace: Workspace,
    languages: Collection[str] | None = None,
    staged: Mapping[str, Path] = {},
) -> None:
    """Make a view of each built or staged table, and of each view model whose parents are there."""
    present = {f"workspace.{name}" for name in project.source_columns()}
    for name in project.model_files():
        if files := partitions(staged.get(name, workspace.tables / name), languages):
            connection.execute(
                f"create or replace view {name} as {database.files_query(files, {})}"
            )
            present.add(name)
    # Binding the ablations' views would slow every query of a workspace that has none.
    idle = [] if ablations.attach(connection, workspace) else project.ablation_views()
    views = {name: project.render(name) for name in project.view_names() if name not in idle}
    for name in TopologicalSorter(
        {name: view.parents for name, view in views.items()}
    ).static_order():
        if name in views and views[name].parents <= present:
            # Tables that another version of the models wrote may not fit; a build replaces them.
            with suppress(duckdb.BinderException):
                connection.execute(f"create or replace view {name} as {views[name].sql}")
                present.add(name)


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
    storage.move_all(moves)
    for path in outdated:
        path.unlink()


def remove_other_languages(workspace: Workspace, languages: Collection[str]) -> None:
    for folder in workspace.tables.glob("*/"):
        for path in set(partitions(folder)) - set(partitions(folder, languages)):
            path.unlink()
