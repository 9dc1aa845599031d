"""Whether a file that the user gave has changed: its identity is its content's checksum."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fineduck.base import storage
from fineduck.config import places
from fineduck.config.places import Place
from fineduck.extract.io import files

if TYPE_CHECKING:
    from fineduck.store.workspace import Workspace

# Up to this size a file is read each time, since some disks keep times only in whole seconds.
ALWAYS_READ_BYTES = 1 << 20


def record_file(workspace: "Workspace") -> Path:
    return workspace.state / "identities.json"


def of(workspace: "Workspace", given: Place | Path, outlives: bool = False) -> str:
    """Return the identity of a file or folder, or "" if there is none.

    A remote file has its server's stamp, and a name stands for itself. The identity of one that
    `outlives` its file, such as a model's, is the last that a writer saw.
    """
    location = given.location if isinstance(given, Place) else str(given)
    if files.is_remote(location):
        return files.describe(location)[1]
    if isinstance(given, Place) and not given.is_local:
        return location
    # A file inside the workspace moves with it.
    key = location.removeprefix(os.path.join(workspace.home, ""))
    known = storage.read_json(record_file(workspace))
    if not os.path.exists(location):
        return str(known.get(key, {}).get("identity", "")) if outlives else ""
    below = files.files_below(location)
    paths = [location] if below is None else [os.path.join(location, name) for name in below]
    described = list(map(files.describe, paths))
    is_large = sum(size or 0 for size, _ in described) > ALWAYS_READ_BYTES
    stamp = storage.fingerprint(below, described) if is_large else None
    if stamp and known.get(key, {}).get("stamp") == stamp:
        return str(known[key]["identity"])
    checksums = list(map(storage.checksum, paths))
    found = checksums[0] if below is None else storage.fingerprint(below, checksums)
    record = {"stamp": stamp, "identity": found}
    if workspace.is_locked and (is_large or outlives) and known.get(key) != record:
        workspace.ledger.write_json(record_file(workspace), known | {key: record})
    return found


def of_settings(workspace: "Workspace", settings: Any) -> Any:
    """Return a setting or a section as plain values, with each file's identity beside its name."""
    return places.replaced(settings, lambda place: [str(place), of(workspace, place)])
