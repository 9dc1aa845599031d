"""How the settings ask for shards to be measured, and which shards were measured otherwise."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from fineduck.config.settings import Settings
from fineduck.workspace import catalog, identification
from fineduck.workspace.catalog import Shard
from fineduck.workspace.folder import Workspace
from fineduck.workspace.tokenizer_choice import TokenizerChoice
from udfs import tokenizers
from udfs.banding import Banding
from udfs.editors import EDITORS, stored_metrics

# Raise this when a change to `udfs` changes stored words or signatures. A metric has its own.
SIGNALS_VERSION = 1


@dataclass(frozen=True)
class EditorChoice:
    """Which editors a language's recipe applies, in order."""

    settings: Settings
    by_recipe: dict[str, list[str]]

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        by_recipe = {
            row["recipe"]: [stage for stage in row["stages"].split() if stage in EDITORS]
            for row in workspace.seeds.rows("recipes")
        }
        return cls(workspace.settings, by_recipe)

    def __call__(self, language: str) -> list[str]:
        return self.by_recipe[self.settings.recipe_of(language)]


@dataclass(frozen=True)
class Method:
    """`shared` is what a shard records for all its languages, and `treatment` for each."""

    workspace: Workspace
    banding: Banding
    tokenizer_of: TokenizerChoice
    editors_of: EditorChoice
    shared: dict[str, Any]

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        banding = workspace.settings.dedup.banding()
        shared = {
            "version": SIGNALS_VERSION,
            "metrics": {metric.name: metric.version for metric in stored_metrics()},
            "identifier": identification.version_of(workspace),
            **asdict(banding),
        }
        choices = TokenizerChoice.of(workspace), EditorChoice.of(workspace)
        return cls(workspace, banding, *choices, shared)

    def treatment(self, language: str) -> dict[str, Any]:
        tokenizer = self.tokenizer_of(language)
        return {
            "tokenizer": tokenizer,
            "tokenizer_version": tokenizers.installed_version(tokenizer),
            "editors": [[name, EDITORS[name].version] for name in self.editors_of(language)],
        }

    def is_current(self, measurement: dict[str, Any] | None) -> bool:
        if measurement is None:
            return False
        treatments = measurement["languages"]
        for language, treatment in treatments.items():
            self.tokenizer_of.require_installed(language, treatment["tokenizer"])
        return measurement["method"] == self.shared and all(
            treatment == self.treatment(language) for language, treatment in treatments.items()
        )

    def outdated(self) -> list[Shard]:
        return [
            shard
            for shard in catalog.live_shards(self.workspace)
            if not self.is_current(shard.measurement(self.workspace))
        ]
