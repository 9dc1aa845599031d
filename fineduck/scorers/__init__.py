"""Learned scores. Each module here that has a `SCORER` is one, and nothing else names it."""

import pkgutil
from functools import cache
from importlib import import_module

from fineduck.scorers.scorer import Scorer


@cache
def registered() -> dict[str, Scorer]:
    """Return the scorers by name, in the order of their columns."""
    modules = (import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__))
    found = [module.SCORER for module in modules if hasattr(module, "SCORER")]
    return {scorer.name: scorer for scorer in found}
