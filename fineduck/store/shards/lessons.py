"""The text that the built-in identifier learns the user's languages from.

The workspace keeps a copy, so that it outlives the files that it was read from.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from fineduck.base import storage
from fineduck.udfs.language import Lessons

if TYPE_CHECKING:
    from fineduck.config.places import Place
    from fineduck.config.settings import Settings
    from fineduck.store.workspace import Workspace


def file_of(workspace: "Workspace") -> Path:
    return workspace.state / "lessons.json"


def wanted(settings: "Settings") -> dict[str, tuple[str, "Place"]]:
    """Return each lesson's label and path, by its key in the file."""
    named = settings.learn_language.items()
    return {f"{label}={path}": (label, path) for label, paths in named for path in paths}


def stored(workspace: "Workspace") -> dict[str, Any]:
    """Each lesson has its `passages`, and the `stamp` of the files that they are from."""
    return storage.read_json(file_of(workspace))


def of(workspace: "Workspace") -> Lessons:
    """Return each language's text. A lesson that no ingest has read yet is left out."""
    keys = wanted(workspace.settings)
    found = stored(workspace) if keys else {}
    passages: dict[str, set[str]] = {}
    for key in keys.keys() & found.keys():
        passages.setdefault(keys[key][0], set()).update(found[key]["passages"])
    return tuple((label, "\n".join(sorted(own))) for label, own in sorted(passages.items()))


def unread(workspace: "Workspace") -> list[str]:
    keys = wanted(workspace.settings).keys()
    return sorted(keys - stored(workspace).keys()) if keys else []
