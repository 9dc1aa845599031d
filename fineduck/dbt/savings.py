"""Spares dbt the work that it does alike at every start, which is half of a small build.

dbt has no options for these, so some of its parts are replaced while fineduck runs it, and put back
afterwards. None changes what dbt builds, and a part that a later dbt lacks is passed over.
"""

import builtins
import gc
import json
import marshal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

import xxhash

from fineduck.base import storage

# The templates of users' models would add to it without end.
MOST_REMEMBERED = 20_000


class Remembered:
    """Compiled code and schemas, by the text that each was made from."""

    def __init__(self, path: Path) -> None:
        self._path, self._is_new = path, False
        self._values: dict[int, bytes] = marshal.loads(path.read_bytes()) if path.exists() else {}

    def get(self, source: str, make: Callable[[], Any]) -> Any:
        key = xxhash.xxh3_128_intdigest(source.encode(errors="surrogatepass"))
        if key in self._values:
            return marshal.loads(self._values[key])
        made = make()
        if len(self._values) < MOST_REMEMBERED:
            self._values[key], self._is_new = marshal.dumps(made), True
        return made

    def save(self) -> None:
        if self._is_new:
            with suppress(OSError), storage.replacing(self._path) as new:
                new.write_bytes(marshal.dumps(self._values))
            self._is_new = False


@contextmanager
def _replaced(owner: object, name: str, value: object) -> Iterator[None]:
    missing = object()
    before = vars(owner).get(name, missing)
    setattr(owner, name, value)
    try:
        yield
    finally:
        delattr(owner, name) if before is missing else setattr(owner, name, before)


@contextmanager
def rarely_collecting() -> Iterator[None]:
    """dbt makes a million objects that last, and each collection would walk them all."""
    before = gc.get_threshold()
    gc.set_threshold(max(200_000, before[0]), *before[1:])
    try:
        yield
    finally:
        gc.set_threshold(*before)


@contextmanager
def while_importing(remembered: Remembered) -> Iterator[None]:
    """dataclasses and mashumaro write and compile methods for each of dbt's 500 classes."""
    import dataclasses

    from mashumaro.core.meta.code import builder

    def execute(source: str | CodeType, *scopes: Any) -> None:
        # A name with a random part would never be seen again.
        if isinstance(source, str) and "_union_" not in source:
            text = source
            source = remembered.get(
                text, lambda: compile(text, "<string>", "exec", dont_inherit=True)
            )
        builtins.exec(source, *scopes)

    with (
        rarely_collecting(),
        _replaced(dataclasses, "exec", execute),
        _replaced(builder, "exec", execute),
    ):
        yield


@contextmanager
def while_running(remembered: Remembered) -> Iterator[None]:
    with while_importing(remembered), ExitStack() as stack:
        for replacement in REPLACEMENTS:
            with suppress(ImportError, AttributeError):
                stack.enter_context(_replaced(*replacement(remembered)))
        yield


Replacement = tuple[object, str, object]


def _templates(remembered: Remembered) -> Replacement:
    """Jinja compiles each model and macro."""
    from dbt_common.clients.jinja import MacroFuzzEnvironment

    original = MacroFuzzEnvironment.compile

    def compiled(environment: Any, source: Any, *rest: Any, **named: Any) -> Any:
        if rest or named or not isinstance(source, str):
            return original(environment, source, *rest, **named)
        key = f"{type(environment).__name__} {source}"
        return remembered.get(key, lambda: original(environment, source))

    return MacroFuzzEnvironment, "compile", compiled


def _schemas(remembered: Remembered) -> Replacement:
    """A JSON schema is derived from each class that checks a YAML file."""
    from dbt_common.dataclass_schema import dbtClassMixin

    original = vars(dbtClassMixin)["json_schema"].__func__

    def schema(kind: Any) -> Any:
        key = f"schema {kind.__module__} {kind.__qualname__}"
        return json.loads(remembered.get(key, lambda: json.dumps(original(kind))))

    return dbtClassMixin, "json_schema", classmethod(schema)


def _debug_events(_: Remembered) -> Replacement:
    """Each query is worded and packed three times, for a debug log that is not kept."""
    from dbt_common.events.event_manager import EventManager

    original = EventManager.fire_event

    def fire(manager: Any, event: Any, level: Any = None, *rest: Any, **named: Any) -> None:
        if (level or event.level_tag()) != "debug":
            original(manager, event, level, *rest, **named)

    return EventManager, "fire_event", fire


def _flag_sources(_: Remembered) -> Replacement:
    """To name the module behind a flag in a warning, it reads the source of the whole stack."""
    from dbt_common.behavior_flags import BehaviorFlagRendered

    return BehaviorFlagRendered, "_default_source", staticmethod(lambda: "dbt.adapters.base.impl")


def _graph_summary(_: Remembered) -> Replacement:
    """Every node is serialised for a diagnostic file, in a folder that is deleted unread."""
    from dbt.compilation import Linker

    return Linker, "get_graph_summary", lambda *_: {}


def _type_testers(_: Remembered) -> Replacement:
    """Two parsers of dates are built for the rows of each query."""
    from dbt_common.clients import agate_helper

    built = cache(agate_helper.build_type_tester)

    def tester(text_columns: Any, string_null_values: Any = ("null", "")) -> Any:
        return built(tuple(text_columns), tuple(string_null_values))

    return agate_helper, "build_type_tester", tester


REPLACEMENTS = (
    _templates,
    _schemas,
    _debug_events,
    _flag_sources,
    _graph_summary,
    _type_testers,
)
