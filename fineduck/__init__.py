"""Turns web crawls into pre-training corpora for any language.

`Corpus` and `FineduckError` are the public API; every submodule is internal.
"""

from typing import TYPE_CHECKING, Any

from fineduck.base.errors import FineduckError

if TYPE_CHECKING:
    from fineduck.api.corpus import Corpus

__all__ = ["Corpus", "FineduckError"]


def __getattr__(name: str) -> Any:
    # Loaded on use, so that `fineduck --help` and worker processes start quickly.
    if name == "Corpus":
        from fineduck.api.corpus import Corpus

        return Corpus
    raise AttributeError(f"module 'fineduck' has no attribute '{name}'")
