"""Learned scores. Each module here that has a `SCORER` is one, and nothing else names it."""

import pkgutil
from functools import cache
from importlib import import_module

from fineduck.scorers.scorer import Scorer


@cache
def every() -> dict[str, Scorer]:
    """Return the scorers by name."""
    modules = (import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__))
    found = [module.SCORER for module in modules if hasattr(module, "SCORER")]
    return {scorer.name: scorer for scorer in found}


def registered() -> dict[str, Scorer]:
    """Return those that have rules and columns of their own, in the order of their columns."""
    return {name: scorer for name, scorer in every().items() if not scorer.refines}
