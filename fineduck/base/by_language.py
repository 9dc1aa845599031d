"""A value for every language, as plain data that a worker process can unpickle cheaply."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

Value = TypeVar("Value")
Result = TypeVar("Result")


@dataclass(frozen=True)
class ByLanguage(Generic[Value]):
    """The languages in `own` have their own value, and all others have `default`."""

    own: dict[str, Value]
    default: Value

    def __call__(self, language: str) -> Value:
        return self.own.get(language, self.default)

    def values(self) -> list[Value]:
        return [self.default, *self.own.values()]

    def map(self, function: Callable[[Value], Result]) -> "ByLanguage[Result]":
        own = {language: function(value) for language, value in self.own.items()}
        return ByLanguage(own, function(self.default))
