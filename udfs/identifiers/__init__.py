"""Language identifiers: the built-in one, or any fastText model."""

from functools import cache
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import pyarrow as pa

BUILTIN = "builtin"
LEAST_REPORTED_SCORE = 0.01

# A model's own labels with their probabilities, likeliest first.
Ranking = list[tuple[str, float]]


class Identifier(Protocol):
    def __call__(self, texts: "pa.Array") -> list[Ranking]:
        """Rank each text's languages: the likeliest, and any other above 1%."""


@cache
def load(model: str) -> Identifier:
    """Load `builtin`, or the fastText model at this path."""
    if model == BUILTIN:
        from udfs.identifiers.builtin import NaiveBayes

        return NaiveBayes()

    from udfs.identifiers import fasttext_model

    return fasttext_model.load(model)
