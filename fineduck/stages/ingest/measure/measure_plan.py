"""What a worker is told about measuring. Only the worker loads Numba and Polars for it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import pyarrow as pa

from fineduck.base.by_language import ByLanguage
from fineduck.store.shards import identification
from fineduck.store.shards.tokenizer_choice import TokenizerChoice
from fineduck.udfs.dedup.banding import Banding

if TYPE_CHECKING:
    from fineduck.store.shards.method import Method


@dataclass(frozen=True)
class Plan:
    model: identification.Model
    banding: Banding
    tokenizer_of: TokenizerChoice
    editors_of: ByLanguage[list[str]]
    extras_of: ByLanguage[list[str]]
    is_reference: bool

    @classmethod
    def of(cls, method: "Method", model: identification.Model, is_reference: bool) -> Self:
        choices = method.editors_of, method.extras_of
        return cls(model, method.banding, method.tokenizer_of, *choices, is_reference)

    def measure(self, documents: pa.Table, has_crashed: bool = False) -> tuple[pa.Table, pa.Table]:
        from fineduck.stages.ingest.measure.measure_batch import measure_batch

        return measure_batch(self, documents, has_crashed)

    def measure_cut(self, documents: pa.Table, has_crashed: bool = False) -> pa.Table:
        from fineduck.stages.ingest.measure.measure_batch import measure_cut

        return measure_cut(self, documents, has_crashed)


def warm_up(model: identification.Model) -> None:
    """Load what any batch needs, whatever its language."""
    from fineduck.udfs import signals  # noqa: F401
    from fineduck.udfs.language import scripts

    texts = pa.array(["the"], pa.large_string())
    identification.identities(model, texts, scripts.scripts_of(texts), ["en"])
