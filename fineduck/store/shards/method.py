"""How the settings ask for shards to be measured, and which shards were measured otherwise."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from fineduck.base.by_language import ByLanguage
from fineduck.config import improvements
from fineduck.store.queries import recipes
from fineduck.store.queries.recipes import Recipe
from fineduck.store.shards import catalog, identification
from fineduck.store.shards.catalog import Shard
from fineduck.store.shards.tokenizer_choice import TokenizerChoice
from fineduck.store.workspace import Workspace
from fineduck.udfs import tokenizers
from fineduck.udfs.dedup.banding import Banding
from fineduck.udfs.edits.editors import EDITORS, MARKS, REPAIRS, SKETCH, stored_metrics
from fineduck.udfs.language import builtin

# Raise this when a change to `udfs` changes stored words or signatures. A metric has its own.
SIGNALS_VERSION = 1
# The models work out `fluency` and `word_commonness` from these.
_FLUENCY_READS = {"prose_share", "foreign_share"}


def _editors(recipe: Recipe) -> list[str]:
    return [stage for stage in recipe.stages if stage in EDITORS]


def _extras(workspace: Workspace, recipe: Recipe) -> list[str]:
    """Return what is stored for a language only because its rules, repairs or checks read it."""
    # The user's conditions and models may read a metric in any language.
    models = (text.decode(errors="replace") for text in workspace.model_files.values())
    read = set(re.findall(r"\w+", " ".join([*workspace.settings.remove_where.values(), *models])))
    rules = workspace.seeds.rows("rules")
    read |= {row["metric"] for row in rules if row["rule_group"] in recipe.stages}
    if read & {"fluency", "word_commonness"}:
        read |= _FLUENCY_READS
    extras = sorted(read & {metric.name for metric in stored_metrics() if metric.on_demand})
    if recipe.improvements.keys() & REPAIRS.keys():
        extras.append(MARKS)
    if improvements.DUPLICATE_CHECK in recipe.improvements:
        extras.append(SKETCH)
    return extras


@dataclass(frozen=True)
class Method:
    """`shared` is what a shard records for all its languages, and `treatment` for each."""

    workspace: Workspace
    banding: Banding
    tokenizer_of: TokenizerChoice
    editors_of: ByLanguage[list[str]]
    extras_of: ByLanguage[list[str]]
    shared: dict[str, Any]
    # The treatments that were found current, since thousands of shards may have the same.
    _current: dict[str, Any] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        banding = workspace.settings.dedup.banding()
        shared = {
            "version": SIGNALS_VERSION,
            "metrics": {metric.name: metric.version for metric in stored_metrics()},
            "identifier": identification.version_of(workspace),
            **asdict(banding),
        }
        choices = (
            TokenizerChoice.of(workspace),
            recipes.of(workspace).map(_editors),
            recipes.of(workspace).map(lambda recipe: _extras(workspace, recipe)),
        )
        return cls(workspace, banding, *choices, shared)

    def treatment(self, language: str) -> dict[str, Any]:
        tokenizer, extras = self.tokenizer_of(language), self.extras_of(language)
        return {
            "tokenizer": tokenizer,
            "tokenizer_version": tokenizers.installed_version(tokenizer),
            "editors": self.editors_of(language),
            # Some of them use the built-in identifier, whichever labels the documents.
            **({"extras": [*extras, builtin.version()]} if extras else {}),
        }

    def is_current(self, measurement: dict[str, Any] | None) -> bool:
        if measurement is None:
            return False
        treatments = measurement["languages"]
        unseen = {
            name: each for name, each in treatments.items() if each != self._current.get(name)
        }
        for language, treatment in unseen.items():
            self.tokenizer_of.require_installed(language, treatment["tokenizer"])
        if any(treatment != self.treatment(language) for language, treatment in unseen.items()):
            return False
        self._current.update(unseen)
        return bool(measurement["method"] == self.shared)

    def outdated(self) -> list[Shard]:
        return [
            shard
            for shard in catalog.live_shards(self.workspace)
            if not self.is_current(shard.measurement(self.workspace))
        ]
