"""What a worker is told about measuring. Only the worker loads the libraries that do it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import pyarrow as pa

from fineduck.store.shards import identification
from fineduck.store.shards.tokenizer_choice import TokenizerChoice
from fineduck.udfs.dedup.banding import Banding

if TYPE_CHECKING:
    from fineduck.store.shards.method import Method

Choice = Callable[[str], list[str]]


class _Tabled:
    """A choice's answers, so that a worker need not load the settings that give them."""

    def __init__(self, choice: Choice, set_apart: Iterable[str]) -> None:
        self._own, self._usual = {label: choice(label) for label in set_apart}, choice("")

    def __call__(self, language: str) -> list[str]:
        return self._own.get(language, self._usual)


@dataclass(frozen=True)
class Plan:
    model: identification.Model
    banding: Banding
    tokenizer_of: TokenizerChoice
    editors_of: Choice
    extras_of: Choice
    is_reference: bool

    @classmethod
    def of(cls, method: "Method", model: identification.Model, is_reference: bool) -> Self:
        apart = method.workspace.settings.set_apart()
        choices = _Tabled(method.editors_of, apart), _Tabled(method.extras_of, apart)
        return cls(model, method.banding, method.tokenizer_of, *choices, is_reference)

    def measure(self, documents: pa.Table, is_poison: bool = False) -> tuple[pa.Table, pa.Table]:
        from fineduck.stages.ingest.measure.measure_batch import measure_batch

        return measure_batch(self, documents, is_poison)

    def measure_cut(self, documents: pa.Table, is_poison: bool = False) -> pa.Table:
        from fineduck.stages.ingest.measure.measure_batch import measure_cut

        return measure_cut(self, documents, is_poison)


def warm_up(model: identification.Model) -> None:
    """Load what any batch needs, whatever its language."""
    from fineduck.udfs import signals  # noqa: F401
    from fineduck.udfs.language import scripts

    texts = pa.array(["the"], pa.large_string())
    identification.identities(model, texts, scripts.scripts_of(texts), ["en"])
