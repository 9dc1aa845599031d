"""What each language's tables were built from, and so what a build must redo."""

from collections.abc import Collection
from dataclasses import dataclass

from fineduck import project, storage
from fineduck.build import sources, tables
from fineduck.build.shards import Shards
from fineduck.workspace import Workspace

Stamps = dict[str, dict[str, str]]
EVERYTHING = "*"


@dataclass(frozen=True)
class Outdated:
    """`wanted` holds the outdated languages; `changed` the seeds and sources that outdate them."""

    wanted: Stamps
    changed: set[str]


def read(workspace: Workspace) -> Stamps:
    return storage.read_json(workspace.tables / "built.json")


def record(workspace: Workspace, stamps: Stamps) -> None:
    """An empty stamp stands for a language that must be built whole."""
    merged = {language: stamp for language, stamp in (read(workspace) | stamps).items() if stamp}
    storage.write_json(workspace.tables / "built.json", merged)


def outdated(shards: Shards, languages: Collection[str]) -> Outdated:
    workspace = shards.workspace
    is_whole = all(
        (workspace.tables / name / tables.SCHEMA_FILE).exists() for name in project.built_tables()
    )
    built, wanted = read(workspace) if is_whole else {}, sources.fingerprints(shards)
    changes = {
        language: {
            name
            for name, value in wanted[language].items()
            if built.get(language, {}).get(name) != value
        }
        for language in languages
    }
    return Outdated(
        {language: wanted[language] for language in languages if changes[language]},
        set().union(*changes.values()),
    )
