"""From the forms that the Python API's arguments may take to the one that the steps want."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Protocol

from fineduck.base.errors import FineduckError

if TYPE_CHECKING:
    from fineduck.stages.ingest.inputs import Request

PathLike = str | os.PathLike[str]
# One name or path, or several.
Names = PathLike | Iterable[PathLike]


class _LazyFrame(Protocol):
    def collect_schema(self) -> Any: ...


# Also tables, which this names by shape so as to import none of their libraries.
Inputs = PathLike | Iterable[Any] | _LazyFrame


def request_of(
    inputs: Iterable[Names], references: Names, settings: Mapping[str, Any], *more: Any
) -> "Request":
    from fineduck.stages.ingest.inputs import Request

    settings = settings or {}
    given = settings.get("columns")
    columns = (
        {key: name for key, name in given.items() if name} if isinstance(given, Mapping) else {}
    )
    return Request(
        names_of(inputs), names_of(references), columns, settings.get("date_order"), *more
    )


def name_of(value: PathLike | None) -> str | None:
    return None if value is None else os.fspath(value)


def require_named(values: object, kind: Any, example: str) -> None:
    """An ablation's own variants come as a mapping from each name to a value of this kind."""
    if not isinstance(values, Mapping) or not all(
        isinstance(each, kind) for each in values.values()
    ):
        raise FineduckError(f"{values!r:.60} names no variants. Write it like {example}.")


def names_of(values: object) -> list[str]:
    if isinstance(values, str | os.PathLike):
        return [os.fspath(values)]
    is_table = hasattr(values, "columns")
    if isinstance(values, Iterable) and not (is_table or isinstance(values, bytes | Mapping)):
        return [name for value in values for name in names_of(value)]
    raise FineduckError(f"{values!r:.60} is no name or path. Give one, or a list of them.")
