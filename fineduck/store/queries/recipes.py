"""Each language's recipe, as the dbt model decides it, for steps that cannot wait for a build."""

from collections.abc import Collection
from dataclasses import dataclass

from fineduck.base import storage
from fineduck.base.by_language import ByLanguage
from fineduck.config import improvements
from fineduck.dbt import project
from fineduck.store import database
from fineduck.store.queries import rerun
from fineduck.store.workspace import Workspace

MODEL = "int_recipe_choices"
# Stands for all the languages that neither the settings nor a seed names.
_ANY_OTHER = "*"


@dataclass(frozen=True)
class Recipe:
    """`improvements` holds the threshold of each one that is on."""

    name: str
    stages: list[str]
    rehydrates: bool
    improvements: dict[str, float]


# A command asks several times, and the answer depends on the model's inputs alone.
_by_inputs: dict[str, ByLanguage[Recipe]] = {}


def source_rows(
    workspace: Workspace, languages: Collection[str]
) -> dict[str, list[tuple[object, ...]]]:
    """Return the settings that the model reads, by the name of their source."""
    settings = workspace.settings
    known = improvements.known(workspace.seeds, settings)
    return {
        "recipe_settings": [
            (label, settings.recipe, settings.of(label).recipe, settings.of(label).dedup_scope)
            for label in languages
        ],
        "improvement_settings": [
            (label, name, threshold)
            for label in languages
            for name, threshold in sorted(settings.thresholds_of(label).items())
            if name in known
        ],
    }


def of(workspace: Workspace) -> ByLanguage[Recipe]:
    substituted = (row["language"] for row in workspace.seeds.rows("recipe_substitutes"))
    languages = sorted({_ANY_OTHER, *substituted, *workspace.settings.languages})
    inputs = {
        f"workspace.{name}": database.rows_query(project.source_types(name), rows)
        for name, rows in source_rows(workspace, languages).items()
    }
    for name in sorted(set(project.models()[MODEL].parents) - inputs.keys()):
        rows = [tuple(row.values()) for row in workspace.seeds.rows(name)]
        inputs[name] = database.rows_query(project.nodes("seed")[name].types, rows)
    key = storage.fingerprint(inputs)
    if key not in _by_inputs:
        with database.connect(workspace) as connection:
            database.create_views(connection, inputs)
            rerun.rerun(connection, workspace, inputs, MODEL)
            query = f"select language, recipe, stages, rehydrates, improvements from {MODEL}"
            found = {label: Recipe(*rest) for label, *rest in connection.execute(query).fetchall()}
        default = found.pop(_ANY_OTHER)
        _by_inputs[key] = ByLanguage(found, default)
    return _by_inputs[key]


def is_any_on(workspace: Workspace, *names: str) -> bool:
    """Whether one of these improvements is on in some language."""
    return any(name in recipe.improvements for recipe in of(workspace).values() for name in names)
