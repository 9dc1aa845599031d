"""The exports of earlier formats. One may be anywhere, so it is read as it is until it is replaced."""

import json
from contextlib import suppress
from typing import Any

from fineduck.store.shards import catalog
from fineduck.store.workspace import Workspace


def first_manifest(content: bytes) -> dict[str, Any] | None:
    """Read a manifest of format 1, which has no seal, no workspace and no checksums."""
    with suppress(ValueError, TypeError):
        if (stored := dict(json.loads(content))).keys() == {"parts", "pending"}:
            return stored
    return None


def lists_our_inputs(workspace: Workspace, card: str) -> bool:
    """An export of format 1 names no workspace, so the inputs in its card show whose it is."""
    checksums = (entry.records_checksum for entry in catalog.readable(workspace))
    return any(each in card for each in checksums if each)
