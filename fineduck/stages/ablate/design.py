"""What an ablation compares, and how."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fineduck.base.errors import FineduckError
from fineduck.base.messages import some
from fineduck.extract.plain_texts import Text
from fineduck.stages.ablate.evaluation import Task
from fineduck.stages.ablate.presets import CountModel, Preset, has_pytorch
from fineduck.stages.ablate.variants import Variant
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

_INSTALL = "In fineduck's folder, run pip install '.[ablate]'"


@dataclass(frozen=True, kw_only=True)
class Design:
    name: str
    language: str
    variants: Sequence[Variant]
    tasks: Sequence[Task]
    held_out: Mapping[str, Sequence[Text]]
    baselines: str | None
    normalization: str
    preset: Preset | CountModel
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
        if self.tokens is not None and not isinstance(self.tokens, int):
            raise FineduckError(f"tokens is {self.tokens!r}. Give a whole number.")
        if self.tokens is not None and self.tokens < self.preset.step_tokens:
            raise FineduckError(
                f"{self.tokens:,} tokens are less than one step of {self.preset.step_tokens:,}. "
                "Raise --tokens."
            )
        if isinstance(self.preset, CountModel):
            self._refuse_llama_options()
        elif self.train and not has_pytorch():
            raise FineduckError(
                f"this preset needs PyTorch. {_INSTALL}; or give --preset ngram; or write the "
                "variants for a trainer of your own, with --no-train."
            )

    def _refuse_llama_options(self) -> None:
        given = {
            "--task": self.tasks,
            "--subword-tokenizer": self.subword_tokenizer,
            "--keep-checkpoints": self.keep_checkpoints,
            "--no-train": not self.train,
        }
        for option in filter(given.get, given):
            needs = "" if has_pytorch() or not self.train else f" That needs PyTorch. {_INSTALL}."
            raise FineduckError(
                f"the count model measures bits per byte alone, and takes no {option}. Leave that "
                f"out, or give a Llama preset, such as --preset tiny.{needs}"
            )


def one_language(workspace: Workspace, name: str | None) -> str:
    found = Shards(workspace).crawled([name] if name else [])
    if len(found) > 1:
        raise FineduckError(
            f"an ablation is of one language. Name it with --language: {some(found)}."
        )
    return found[0]
