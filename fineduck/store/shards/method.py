"""What a shard's signals should be made from, and which shards' signals are outdated."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Any, Self

from fineduck.base import code, storage
from fineduck.base.by_language import ByLanguage
from fineduck.config import improvements
from fineduck.scorers.junk import junk_version
from fineduck.store.queries import recipes
from fineduck.store.queries.recipes import Recipe
from fineduck.store.shards import catalog, identification
from fineduck.store.shards.catalog import Shard
from fineduck.store.shards.tokenizer_choice import TokenizerChoice
from fineduck.store.workspace import Workspace
from fineduck.udfs import tokenizers
from fineduck.udfs.dedup.banding import Banding
from fineduck.udfs.edits.editors import EDITORS, MARKS, OUTLINE, REPAIRS, SKETCH, stored_metrics
from fineduck.udfs.language import builtin

# The models work out `fluency` and `word_commonness` from these.
_FLUENCY_READS = {"prose_share", "foreign_share"}
# These turn an identifier's or an input's name for a language into its label.
_LABEL_SEEDS = ("language_codes", "language_aliases")


@cache
def code_version() -> str:
    """Cover all code that decides stored signals. Masking, finishing and the models decide none."""
    return code.of(
        *code.modules("udfs", but={"registry", "robots"}),
        *code.modules("udfs/edits", but={"finishing"}),
        *("udfs/dedup", "udfs/language", "udfs/metrics", "udfs/runtime", "udfs/tokenizers"),
        "stages/ingest/measure",
        "config/languages.py",
        "store/shards/identification.py",
        "store/shards/shard_files.py",
        "store/shards/word_blocks.py",
        # They bring their own Unicode tables.
        libraries=("polars", "regex"),
    )


def _editors(recipe: Recipe) -> list[str]:
    return [stage for stage in recipe.stages if stage in EDITORS]


def _extras(workspace: Workspace, recipe: Recipe) -> list[str]:
    """Return what is stored for a language only because its rules, repairs or checks read it."""
    # A user's condition or model may read a metric in any language.
    models = (text.decode(errors="replace") for text in workspace.model_files.values())
    read = set(re.findall(r"\w+", " ".join([*workspace.settings.remove_where.values(), *models])))
    rules = workspace.seeds.rows("rules")
    read |= {row["metric"] for row in rules if row["rule_group"] in recipe.stages}
    if read & {"fluency", "word_commonness"}:
        read |= _FLUENCY_READS
    extras = sorted(read & {metric.name for metric in stored_metrics() if metric.on_demand})
    if recipe.improvements.keys() & REPAIRS.keys():
        extras.append(MARKS)
    if recipe.improvements.keys() & {improvements.DUPLICATE_CHECK, improvements.SAME_TEMPLATE}:
        extras.append(SKETCH)
    if improvements.SAME_TEMPLATE in recipe.improvements:
        extras.append(OUTLINE)
    return extras


@dataclass(frozen=True)
class Method:
    """How to measure. A shard's `made_from` holds `shared`, and each of its languages' `treatment`."""

    workspace: Workspace
    banding: Banding
    tokenizer_of: TokenizerChoice
    editors_of: ByLanguage[list[str]]
    extras_of: ByLanguage[list[str]]
    shared: dict[str, Any]
    # Each language's treatment, cached since thousands of shards may have the language.
    _treatments: dict[str, dict[str, Any]] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        banding = workspace.settings.dedup.banding()
        shared = {
            "code": code_version(),
            "labels": [storage.checksum(workspace.seeds.path(name)) for name in _LABEL_SEEDS],
            "identifier": identification.version_of(workspace),
            "junk_model": junk_version(),
            **asdict(banding),
        }
        choices = (
            TokenizerChoice.of(workspace),
            recipes.of(workspace).map(_editors),
            recipes.of(workspace).map(lambda recipe: _extras(workspace, recipe)),
        )
        return cls(workspace, banding, *choices, shared)

    def treatment(self, language: str) -> dict[str, Any]:
        if language not in self._treatments:
            tokenizer, extras = self.tokenizer_of(language), self.extras_of(language)
            self._treatments[language] = {
                "tokenizer": tokenizer,
                "tokenizer_version": tokenizers.installed_version(tokenizer),
                "editors": self.editors_of(language),
                # Some extras use the built-in identifier, whichever one labels the documents.
                **({"extras": [*extras, builtin.version()]} if extras else {}),
            }
        return self._treatments[language]

    def made_from(self, languages: Iterable[str]) -> dict[str, Any]:
        treatments = {language: self.treatment(language) for language in languages}
        return {"method": self.shared, "languages": treatments}

    def is_current(self, measurement: dict[str, Any] | None) -> bool:
        if measurement is None:
            return False
        if self.made_from(measurement["languages"]).items() <= measurement.items():
            return True
        for language, treatment in measurement["languages"].items():
            self.tokenizer_of.require_installed(language, treatment["tokenizer"])
        return False

    def outdated(self) -> list[Shard]:
        return [
            shard
            for shard in catalog.live_shards(self.workspace)
            if not self.is_current(shard.measurement(self.workspace))
        ]
