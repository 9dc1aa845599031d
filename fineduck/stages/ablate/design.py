"""What an ablation compares, and how."""

from collections.abc import Sequence
from dataclasses import dataclass

from fineduck.base.errors import FineduckError
from fineduck.base.messages import some
from fineduck.stages.ablate import training
from fineduck.stages.ablate.evaluation import Task
from fineduck.stages.ablate.presets import Preset
from fineduck.stages.ablate.variants import Variant
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class Design:
    name: str
    language: str
    variants: Sequence[Variant]
    tasks: Sequence[Task]
    baselines: str | None
    normalization: str
    preset: Preset
    seeds: int
    tokens: int | None
    subword_tokenizer: str | None
    keep_checkpoints: bool
    train: bool

    def __post_init__(self) -> None:
        if self.normalization not in {"pmi", "tokens"}:
            raise FineduckError(
                f"unknown normalization '{self.normalization}'. Give pmi or tokens."
            )
        if self.seeds < 1:
            raise FineduckError(f"{self.seeds} seeds give no model. Give 1 or more.")
        if self.tokens is not None and self.tokens < self.preset.step_tokens:
            raise FineduckError(
                f"{self.tokens:,} tokens are less than one step of {self.preset.step_tokens:,}. "
                "Raise --tokens."
            )
        if self.train:
            training.require_extra()


def one_language(workspace: Workspace, name: str | None) -> str:
    found = Shards(workspace).crawled([name] if name else [])
    if len(found) > 1:
        raise FineduckError(
            f"an ablation is of one language. Name it with --language: {some(found)}."
        )
    return found[0]
