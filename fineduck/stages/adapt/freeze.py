"""Writes the derived values to a file, and compares a fresh derivation with such a file."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from fineduck.base.lists import Rows
from fineduck.base.sql_files import SqlFiles
from fineduck.sources import all as sources
from fineduck.sources import frozen, stamps
from fineduck.sources.frozen import Frozen, Language
from fineduck.store import database
from fineduck.store.queries import rerun
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace

SQL = SqlFiles(__file__)
DEFAULT_FILE = "frozen.toml"
MODELS = ["thresholds", "stopwords", "rehydration_weights", "test_splits"]


@dataclass(frozen=True)
class Difference:
    """`name` is the rule, the word or the cluster size. None is a rule that is off, or an absent word."""

    language: str
    kind: Literal["language", "threshold", "stopword", "weight", "test_share"]
    name: str | None
    frozen: float | None
    fresh: float | None


class Differences(Rows):
    _if_empty = "A fresh derivation gives the frozen values."


def file_of(workspace: Workspace, given: Path | None) -> Path:
    return given or frozen.path_of(workspace) or workspace.folder / DEFAULT_FILE


def freeze(workspace: Workspace, names: Collection[str], path: Path) -> None:
    """The file's other languages stay as they are."""
    before = frozen.read(workspace, path) if path.exists() else {}
    frozen.write(path, before | _derived(workspace, names, afresh=False))


def differences(workspace: Workspace, names: Collection[str], path: Path) -> Differences:
    held = frozen.read(workspace, path)
    return Differences(
        difference
        for label, fresh in _derived(workspace, names, afresh=True).items()
        for difference in _compared(label, held.get(label), fresh)
        if difference.frozen != difference.fresh
    )


def _derived(workspace: Workspace, names: Collection[str], afresh: bool) -> Frozen:
    shards = Shards(workspace)
    labels = shards.crawled(names)
    stamps.require_current(shards, labels)
    changed = sources.change_settings(shards, labels, {"frozen": None} if afresh else {})
    with database.connect(workspace) as connection:
        sources.attach(connection, shards, labels)
        rerun.rerun(connection, workspace, changed, *MODELS)
        rows = database.records(connection, SQL["freeze_values"])
    lid = frozen.lid_name(workspace)
    return {row.pop("language"): Language(lid=lid, **row) for row in rows}


def _compared(label: str, held: Language | None, fresh: Language) -> Iterator[Difference]:
    if held is None:
        yield Difference(label, "language", None, None, 1.0)
        return
    for rule in sorted(held.thresholds.keys() & fresh.thresholds.keys()):
        yield Difference(label, "threshold", rule, held.thresholds[rule], fresh.thresholds[rule])
    if held.stopwords:
        for word in sorted({*held.stopwords} ^ {*fresh.stopwords}):
            listed = (1.0 if word in each.stopwords else None for each in (held, fresh))
            yield Difference(label, "stopword", word, *listed)
    for size in sorted(held.weights | fresh.weights) if held.weights else []:
        yield Difference(label, "weight", str(size), _weight(held, size), _weight(fresh, size))
    if held.test_share is not None:
        yield Difference(label, "test_share", None, held.test_share, fresh.test_share)


def _weight(own: Language, size: int) -> float | None:
    steps = (start for start in reversed(own.weights) if start <= size)
    return next((float(own.weights[start]) for start in steps), None)
