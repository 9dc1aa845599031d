"""Small language models to compare corpora by. All but the count model need the `ablate` extra."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Question:
    text: str
    choices: list[str]
    answer: int


@dataclass(frozen=True)
class Exam:
    held_out: list[str]
    tasks: dict[str, list[Question]]
    uses_pmi: bool = False


@dataclass(frozen=True)
class Schedule:
    """Training ends at the last of `scored_steps`."""

    layers: int
    hidden_size: int
    intermediate_size: int
    heads: int
    vocabulary: int
    sequence_length: int
    batch_size: int
    micro_batch_size: int
    learning_rate: float
    scored_steps: list[int]
    initializer_range: float | None = None
