"""Where an export's workspace is. The export is published, so it holds only a digest of that path."""

from contextlib import suppress
from pathlib import Path

import platformdirs

from fineduck.base import storage
from fineduck.extract.io import files


def digest(path: str) -> str:
    return storage.fingerprint(files.printable(path))


def _note_of(digested: str) -> Path:
    return platformdirs.user_cache_path("fineduck") / "workspaces" / digested


def remember(folder: str) -> None:
    """Only a message needs it, so a cache that cannot be written is no fault."""
    with suppress(OSError):
        (path := _note_of(digest(folder))).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(files.printable(folder), encoding="utf-8")


def folder_of(digested: str | None, export: str) -> str | None:
    """Return the workspace's path, if it holds the export or this user has exported from it."""
    known = [str(each) for each in Path(export).parents]
    if digested and digested.isalnum():
        with suppress(OSError, ValueError):
            known.append(_note_of(digested).read_text(encoding="utf-8"))
    return next((each for each in known if digest(each) == digested), None)
