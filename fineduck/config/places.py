"""The type of a setting that names a file, and the one rule for which file that is."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from fineduck.extract.io import files


class Place(str):
    """A setting as it was written. Its `location` is an absolute path, a URL, or else a name."""

    location: str
    is_local: bool

    @classmethod
    def of(cls, written: str, home: Path, is_name: bool = False) -> "Place":
        """A relative path starts at `home`, which for a setting is the workspace."""
        place = cls(written)
        place.is_local = not (is_name or files.is_remote(written))
        place.location = str(home / os.path.expanduser(written)) if place.is_local else written
        return place

    @property
    def path(self) -> Path:
        return Path(self.location)


@dataclass(frozen=True)
class Resolved:
    """Annotates a `Place`. `is_name` picks the values that are no paths, such as `builtin`."""

    is_name: Callable[[str, Path], bool] = lambda *_: False

    def __get_pydantic_core_schema__(self, _: Any, __: GetCoreSchemaHandler) -> CoreSchema:
        def resolve(written: str, info: core_schema.ValidationInfo) -> Place:
            home = info.context or Path.cwd()
            return Place.of(written, home, self.is_name(written, home))

        return core_schema.with_info_after_validator_function(resolve, core_schema.str_schema())


def unless(*keywords: str) -> Resolved:
    return Resolved(lambda written, _: written in keywords)


def replaced(value: Any, change: Callable[[Place], object]) -> Any:
    """Return settings as plain values, with `change` applied to each place in them."""
    if isinstance(value, Place):
        return change(value)
    if isinstance(value, BaseModel | Mapping):
        return {name: replaced(each, change) for name, each in dict(value).items()}
    return [replaced(each, change) for each in value] if isinstance(value, list) else value


def within(value: Any) -> Iterator[Place]:
    found: list[Place] = []
    replaced(value, found.append)
    return iter(found)
