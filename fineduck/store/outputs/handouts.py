"""Where the workspace's texts have gone besides its export and report, so that a takedown can find them."""

import os
from contextlib import suppress
from pathlib import Path

from fineduck.base import storage
from fineduck.store.workspace import Workspace

# These are always in the same place, and need no record.
_USUAL = ("report-edited-*.html", "ablations/*/*/seed-*", "edu/labels/*.jsonl")


def record(workspace: Workspace, path: Path) -> None:
    """Each record is a file of its own, since commands without the lock write them too."""
    place = Path(os.path.abspath(path))
    name = str(
        place.relative_to(workspace.folder) if place.is_relative_to(workspace.folder) else place
    )
    # The workspace may be read-only.
    with suppress(OSError):
        storage.write_json(
            workspace.state / "handouts" / f"{storage.fingerprint(name)}.json", {"path": name}
        )


def present(workspace: Workspace) -> set[Path]:
    """Return the mixes, review pages, other reports, samples and judges' labels that are still there."""
    home = workspace.folder
    records = map(storage.read_json, workspace.state.glob("handouts/*.json"))
    return {
        *filter(Path.exists, (home / each["path"] for each in records)),
        *(path for pattern in _USUAL for path in home.glob(pattern)),
        *(path.parent for path in home.glob("*/mix.json")),
    }
