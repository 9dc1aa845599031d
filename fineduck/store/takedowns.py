"""The takedown list, `takedowns.json`. It is private: no export, card or report tells of its entries."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from fineduck.base import storage
from fineduck.store.workspace import Workspace


@dataclass
class Entry:
    """`name` is what was given. It stands for the pages at `urls`, and for `records` that may have no URL.

    `texts` has, by a text's hash, the hashes of its runs of words in Base64. They find a page's
    copies after its input has gone, and do not give the text back.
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


def is_read_from(workspace: Workspace, stamp: str) -> bool:
    """Whether the entries' texts were taken from the documents that `stamp` stands for."""
    return storage.read_json(path(workspace)).get("read_from") == stamp


def write(workspace: Workspace, entries: Sequence[Entry], read_from: str | None = None) -> None:
    """The ledger keeps a copy, so a list that is lost comes back, and the pages do not."""
    stored = {"entries": list(map(asdict, entries)), "read_from": read_from}
    workspace.ledger.write_json(path(workspace), stored)


def rows(entries: Sequence[Entry]) -> list[tuple[object, ...]]:
    """Return those of the source `takedowns`."""
    return [
        *((each.name, url, None) for each in entries for url in each.urls),
        *((each.name, None, record) for each in entries for record in each.records),
    ]


def overlaps_home(workspace: Workspace) -> Path:
    return workspace.signals / "takedowns"


def overlaps_version(entries: Sequence[Entry]) -> str | None:
    texts = {each.name: each.texts for each in entries if each.texts}
    return storage.fingerprint(texts) if texts else None
