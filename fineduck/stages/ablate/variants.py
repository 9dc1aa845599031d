"""What a variant is: a stage of the recipe, perhaps changed or narrowed, or an outside corpus."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fineduck.base.errors import FineduckError, suggestion
from fineduck.config import checks, conditions
from fineduck.dbt import project
from fineduck.store.queries import overrides, recipes, rule_columns
from fineduck.store.workspace import Workspace

# Thresholds by their rule or improvement, and perhaps a `recipe` and an `extractor`.
Settings = Mapping[str, overrides.Value]

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,79}")
_NO_THRESHOLDS = {"recipe", "extractor"}


@dataclass(frozen=True)
class Variant:
    """What comes through `stage` under these settings, and meets the condition; or else a `corpus`."""

    name: str
    stage: str
    settings: Settings = field(default_factory=dict)
    condition: str | None = None
    corpus: str | None = None

    @property
    def thresholds(self) -> Settings:
        return {key: value for key, value in self.settings.items() if key not in _NO_THRESHOLDS}

    def changes(self, workspace: Workspace, language: str) -> dict[str, Any]:
        """Return the changes to the settings. They leave other languages' recipes alone."""
        named = {
            key: str(self.settings[key]).lower() for key in _NO_THRESHOLDS & self.settings.keys()
        }
        recipe = None
        if "recipe" in named:
            # As under `--recipe`, English may get a substitute, and pages another extractor.
            whole = Workspace(workspace.folder)
            whole.change(named | whole.for_languages([language], {"recipe": None}))
            recipe, named = (
                recipes.of(whole)(language).name,
                {"extractor": whole.settings.extractor},
            )
        if not (recipe or self.thresholds):
            return named
        return named | overrides.settings_for(workspace, [language], self.thresholds, {}, recipe)


def require_name(name: str, kind: str) -> str:
    """It becomes the name of a folder."""
    if not _NAME.fullmatch(name):
        raise FineduckError(f"'{name}' is no name for {kind}. Use a to z, digits, - and _.")
    return name


def stages(workspace: Workspace, language: str) -> list[str]:
    """Return the built-in variants that the language's recipe has, in its order."""
    recipe = recipes.of(workspace)(language)
    kinds = ["dedup" if stage == "dedup" else "filters" for stage in recipe.stages[2:]]
    ordered = list(dict.fromkeys(reversed(kinds)))[::-1]
    return ["language", *ordered, *(["rehydration"] if recipe.rehydrates else [])]


def chosen(
    workspace: Workspace,
    language: str,
    names: Sequence[str],
    settings: Mapping[str, Settings],
    keep_where: Mapping[str, str],
    corpora: Mapping[str, str] = {},
) -> list[Variant]:
    """Without `names`, compare the user's own variants with the whole recipe, or else all its stages."""
    known = stages(workspace, language)
    whole = [stage for stage in known if stage != "rehydration"][-1]
    own = list(dict.fromkeys([*settings, *keep_where, *corpora]))
    names = (
        [name.lower() for name in names if name not in own] if names else [whole] if own else known
    )
    for name in names:
        if name not in known:
            raise FineduckError(f"{language} has no variant '{name}'. {suggestion(name, known)}")
    variants = [Variant(stage, stage) for stage in known if stage in names]

    columns = checks.signal_columns() | rule_columns.of_user(workspace)
    columns |= project.models()["verdicts"].types
    for name in own:
        if require_name(name, "a variant").lower() in {*known, *(v.name.lower() for v in variants)}:
            raise FineduckError(f"the variant name '{name}' is taken. Choose another.")
        if name in corpora and name in {*settings, *keep_where}:
            raise FineduckError(
                f"the corpus {name} is taken as it is, so it has no --set or --keep-where. Give "
                "those another name."
            )
        condition = None
        if name in keep_where:
            condition = conditions.normalized(keep_where[name], columns, f"the variant {name}")
        stage = "language" if condition else "kept"
        variants.append(Variant(name, stage, settings.get(name, {}), condition, corpora.get(name)))
    return variants
