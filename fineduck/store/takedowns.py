"""The takedown list, `takedowns.json`. It is private: no export, card or report mentions its entries."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from fineduck.base import storage
from fineduck.store.workspace import Workspace


@dataclass
class Entry:
    """`name` is what the user gave. It stands for the pages at `urls`, and for `records` without a URL.

    `texts` maps each text's hash to the hashes of its runs of words, in Base64. They find a page's
    copies even after its input is forgotten, and the text cannot be recovered from them.
    """

    name: str
    listed_at: str
    urls: list[str] = field(default_factory=list)
    records: list[int] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)


def path(workspace: Workspace) -> Path:
    return workspace.folder / "takedowns.json"


def read(workspace: Workspace) -> list[Entry]:
    return [Entry(**each) for each in storage.read_json(path(workspace)).get("entries", [])]


def write(workspace: Workspace, entries: Sequence[Entry], made_from: str | None = None) -> None:
    """The ledger keeps a copy, so that losing this file does not put the pages back in the corpus."""
    with workspace.ledger.replacing(path(workspace), keep_copy=True, made_from=made_from) as file:
        file.write_text(json.dumps({"entries": list(map(asdict, entries))}, indent=1))


def rows(entries: Sequence[Entry]) -> list[tuple[object, ...]]:
    """Return the rows of the source `takedowns`."""
    return [
        *((each.name, url, None) for each in entries for url in each.urls),
        *((each.name, None, record) for each in entries for record in each.records),
    ]
