"""Jinja templates, compiled once and cached: for our renderer, and for dbt."""

import marshal
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any, cast

import jinja2

from fineduck.udfs.runtime.cache import cached


def compiled(environment: jinja2.Environment, text: str) -> CodeType:
    def make() -> bytes:
        return marshal.dumps(jinja2.Environment.compile(environment, text))

    key = type(environment).__name__, text
    return cast(CodeType, marshal.loads(cached("templates/code", key, make)))


@contextmanager
def cached_in_dbt() -> Iterator[None]:
    """Our one patch of dbt, which would compile every model and macro again at each start.

    dbt has no option for this. Its class inherits `compile` from Jinja, so deleting ours restores it.
    """
    from dbt_common.clients.jinja import MacroFuzzEnvironment

    def compile_(environment: jinja2.Environment, source: Any, *more: Any, **named: Any) -> Any:
        if more or named or not isinstance(source, str):
            return jinja2.Environment.compile(environment, source, *more, **named)
        return compiled(environment, source)

    MacroFuzzEnvironment.compile = compile_  # type: ignore[assignment, method-assign]
    try:
        yield
    finally:
        del MacroFuzzEnvironment.compile
