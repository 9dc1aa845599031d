"""The shape and schedule that all models of an ablation share."""

from importlib.util import find_spec
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, model_validator

from fineduck.base.errors import FineduckError, suggestion
from fineduck.config import settings

NGRAM = "ngram"


class Preset(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    layers: PositiveInt
    hidden_size: PositiveInt
    intermediate_size: PositiveInt
    heads: PositiveInt
    # A tokenizer that is trained needs a token for each byte, and one to end a document.
    vocabulary: int = Field(ge=257)
    subword_tokenizer: str | None = None
    sequence_length: int = Field(ge=2)
    batch_size: PositiveInt
    micro_batch_size: PositiveInt | None = None
    tokens: PositiveInt
    learning_rate: PositiveFloat
    # The deviation of the first weights, in place of Llama's 0.02.
    initializer_range: PositiveFloat | None = None
    checkpoints: PositiveInt = 10
    held_out_bytes: PositiveInt

    @model_validator(mode="after")
    def _divides(self) -> Self:
        if self.hidden_size % (2 * self.heads):
            raise ValueError("hidden_size must be a multiple of twice the heads.")
        if self.batch_size % (self.micro_batch_size or 1):
            raise ValueError("batch_size must be a multiple of micro_batch_size.")
        if self.tokens < self.step_tokens:
            raise ValueError("tokens must be at least batch_size times sequence_length.")
        return self

    @property
    def opening_characters(self) -> int:
        """Of each held-out document, so much is scored. Many openings vary more than a few whole texts."""
        return 8 * self.sequence_length

    @property
    def step_tokens(self) -> int:
        return self.batch_size * self.sequence_length


class CountModel:
    """The preset `ngram`."""

    held_out_bytes = 500_000
    opening_characters = 20_000
    # A curve starts this many halvings below the equal size, and with at least one character.
    halvings = 7
    step_tokens = 1 << halvings


def has_pytorch() -> bool:
    return all(map(find_spec, ["torch", "transformers", "accelerate"]))


def load(name: str | None, train: bool = True) -> Preset | CountModel:
    """`name` is a packaged preset, or a TOML file with what differs from `tiny`."""
    if name is None:
        name = "tiny" if has_pytorch() or not train else NGRAM
    if name.lower() == NGRAM:
        return CountModel()
    packaged = settings.read_document(Path(__file__).with_name("presets.toml")).unwrap()
    if name.lower() in packaged:
        return Preset(**packaged[name.lower()])
    path = Path(name).expanduser()
    if not path.is_file():
        raise FineduckError(
            f"--preset {name} is no preset and no file. {suggestion(name, [NGRAM, *packaged])}"
        )
    own = settings.read_document(path).unwrap()
    for key in sorted(own.keys() - Preset.model_fields.keys()):
        raise FineduckError(f"{path}: unknown key '{key}'. {suggestion(key, Preset.model_fields)}")
    return settings.validated(Preset, packaged["tiny"] | own, path)
