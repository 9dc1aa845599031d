"""What a variant is, and which documents it holds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fineduck import scorers
from fineduck.base.errors import FineduckError, suggestion
from fineduck.config import checks, conditions, improvements
from fineduck.dbt import project
from fineduck.sources import all as sources
from fineduck.store import database
from fineduck.store.database import Connection, set_variables
from fineduck.store.queries import overrides, query, recipes, rerun, warehouse
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from fineduck.udfs.edits.editors import REPAIRS

Thresholds = Mapping[str, overrides.Value]

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,79}")


@dataclass(frozen=True)
class Variant:
    """What comes through `stage` under these thresholds, and meets the condition."""

    name: str
    stage: str
    thresholds: Thresholds = field(default_factory=dict)
    condition: str | None = None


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
    thresholds: Mapping[str, Thresholds],
    keep_where: Mapping[str, str],
) -> list[Variant]:
    """Without `names`, compare the user's own variants with the whole recipe, or else all its stages."""
    known = stages(workspace, language)
    whole = [stage for stage in known if stage != "rehydration"][-1]
    own = list(dict.fromkeys([*thresholds, *keep_where]))
    names = (
        [name.lower() for name in names if name not in own] if names else [whole] if own else known
    )
    for name in names:
        if name not in known:
            raise FineduckError(f"{language} has no variant '{name}'. {suggestion(name, known)}")
    variants = [Variant(stage, stage) for stage in known if stage in names]

    columns = checks.signal_columns() | project.models()["verdicts"].types
    for name in own:
        if require_name(name, "a variant").lower() in {*known, *(v.name.lower() for v in variants)}:
            raise FineduckError(f"the variant name '{name}' is taken. Choose another.")
        condition = None
        if name in keep_where:
            condition = conditions.normalized(keep_where[name], columns, f"the variant {name}")
        stage = "language" if condition else whole
        variants.append(Variant(name, stage, thresholds.get(name, {}), condition))
    return variants


def write_members(workspace: Workspace, language: str, variant: Variant, path: Path) -> None:
    with database.connect(workspace) as connection, query.explained_errors():
        warehouse.attach(connection, Shards(workspace), [language])
        if variant.thresholds:
            _apply_thresholds(connection, workspace, language, variant)
        for scorer in scorers.registered().values() if variant.stage != "language" else ():
            unscored = f"from verdicts where filter_reason = '{scorer.unscored_reason}' limit 1"
            if connection.execute(unscored).fetchall():
                raise FineduckError(
                    f"the variant {variant.name} has {scorer.cut}, and documents without a score. "
                    f"Run `{scorer.command}`."
                )
        set_variables(connection, stage=variant.stage, has_condition=bool(variant.condition))
        members = "from int_variant_members"
        if variant.condition:
            members += (
                " where doc_key in (select doc_key from verdicts "
                f"join signals using (doc_key, id, language) where ({variant.condition}))"
            )
        connection.execute(f"copy ({members}) to {database.literal(path)} (format parquet)")


def _apply_thresholds(
    connection: Connection, workspace: Workspace, language: str, variant: Variant
) -> None:
    """Point `verdicts` at what a build would give, as what-if does. Nothing is saved."""
    tried = Workspace(workspace.folder)
    shards = Shards(tried)
    try:
        changes = overrides.settings_for(tried, [language], variant.thresholds, {})
        changed = sources.change_settings(shards, [language], changes)
    except FineduckError as error:
        cause = str(error).removeprefix(f"{tried.settings_file}: ")
        raise FineduckError(f"the variant {variant.name}: {cause}") from None
    for name in variant.thresholds.keys() & {*REPAIRS, improvements.DUPLICATE_CHECK}:
        raise FineduckError(
            f"{name} needs the texts measured again, which a variant cannot do. Set it in a copy "
            "of the workspace, and ablate there."
        )
    steps = {step for (step,) in connection.execute("select step from recipe_steps").fetchall()}
    for rule in sorted(variant.thresholds.keys() - steps):
        raise FineduckError(
            f"{rule} is no step in the recipe of {language}, so it would change nothing."
        )
    sources.attach(connection, shards, [language])
    rerun.rerun(connection, tried, changed, "verdicts")
