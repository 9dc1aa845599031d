"""Language identifiers: the built-in one, or any fastText model."""

from functools import lru_cache
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import pyarrow as pa

    from fineduck.udfs.language.builtin.model import Model

BUILTIN = "builtin"
LEAST_REPORTED_SCORE = 0.01

# A model's own labels with their probabilities, likeliest first.
Ranking = list[tuple[str, float]]
# Labels, each with the text that the built-in identifier learns it from.
Lessons = tuple[tuple[str, str], ...]


class Identifier(Protocol):
    @property
    def labels(self) -> list[str]: ...

    def __call__(self, texts: "pa.Array") -> list[Ranking]:
        """Rank each text's languages: the likeliest, and any other above 1%."""


@lru_cache(4)
def load_builtin(lessons: Lessons = ()) -> "Model":
    from fineduck.udfs.language.builtin import WEIGHTS
    from fineduck.udfs.language.builtin.model import Model

    return Model.open(WEIGHTS).taught(dict(lessons))


@lru_cache(4)
def load(model: str, lessons: Lessons = ()) -> Identifier:
    """Load `builtin`, or the fastText model at this path."""
    if model == BUILTIN:
        return load_builtin(lessons)

    from fineduck.udfs.language import fasttext_model

    return fasttext_model.load(model)
