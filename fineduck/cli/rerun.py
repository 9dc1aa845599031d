"""A run that would find nothing to do prints what it would have, without loading the stages.

That holds only while the command, the program and every file that the last run rested on are as
they were. As in any run, all checksums of the workspace and the corpus are verified.
"""

import glob
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fineduck.base import storage
from fineduck.cli.options import Options
from fineduck.store import states
from fineduck.store.layout import Layout
from fineduck.store.ledger import Ledger

if TYPE_CHECKING:
    from fineduck.store.workspace import Workspace

KIND = "run"


@dataclass(frozen=True)
class Outcome:
    """What a run prints at its end. `notes` are those of its stages that a rerun repeats."""

    lines: list[str]
    warnings: list[str]
    location: str
    notes: list[str]


def _command(given: Options) -> str:
    return storage.fingerprint(given, os.getcwd())


def _products(workspace: Layout, location: str) -> str:
    return states.of([location, workspace.report, workspace.warehouse])


def unchanged(workspace: Layout, given: Options) -> Outcome | None:
    found = states.kept(workspace, KIND)
    if not found or found["command"] != _command(given):
        return None
    outcome = Outcome(**found["outcome"])
    with suppress(OSError):
        if found["products"] == _products(workspace, outcome.location):
            return outcome if _is_sound(workspace, found["checksums"]) else None
    return None


def _is_sound(workspace: Layout, checksums: dict[str, str]) -> bool:
    from filelock import FileLock

    # Its `Timeout` is an OSError, and the full run then says who is writing.
    with FileLock(workspace.lock_file, timeout=0):
        problems = Ledger(workspace.folder).problems(is_doubted=lambda _: True)
        return (
            not workspace.scratch.exists()
            and not any(problems.values())
            and all(storage.checksum(path) == each for path, each in checksums.items())
        )


class Witness:
    """Takes the state of what a run is given before it reads that, and of what it leaves."""

    def __init__(self, given: Options) -> None:
        self._given = given
        self._state: dict[str, Any] = {"command": _command(given)}
        self._settings: object = None
        # A run of some languages verifies only those, and a cluster's address must be tried.
        self._is_repeatable = not (given["languages"] or given["ray"])

    @contextmanager
    def watching(self, workspace: "Workspace") -> Iterator[None]:
        """Wrap each part of the run that holds the lock."""
        self._look(self._at_start, workspace)
        yield
        self._look(self._at_end, workspace)

    def _look(self, step: Callable[["Workspace"], bool], workspace: "Workspace") -> None:
        try:
            self._is_repeatable = self._is_repeatable and step(workspace)
        except OSError:
            self._is_repeatable = False

    def _at_start(self, workspace: "Workspace") -> bool:
        from fineduck.extract.archives import commoncrawl
        from fineduck.extract.io import files

        if self._settings:
            return self._settings == workspace.settings
        self._settings = settings = workspace.settings
        inputs = [*self._given["inputs"], *self._given["references"]]
        names = states.named_for_runs(settings)
        # Nothing tells of a change to what is not on this disk.
        places = [*inputs, *names, settings.export.output or ""]
        if any(files.is_remote(each) or commoncrawl.is_dump(each) for each in places):
            return False
        names += _paths_of(workspace, inputs)
        self._state |= {"names": names, "given": states.of_given(workspace, names)}
        return True

    def _at_end(self, workspace: "Workspace") -> bool:
        from fineduck.stages.export import manifest, run
        from fineduck.store.shards import catalog, moving

        location = run.location(workspace)
        exported = manifest.Memory(workspace, location).manifest() or manifest.Manifest()
        self._state |= {
            "stored": states.of_stored(workspace),
            "products": _products(workspace, location),
            "checksums": {
                os.path.join(location, name): each["checksum"]
                for name, each in exported.files.items()
            },
        }
        # The settings may have been edited meanwhile, and a moved input may yet be followed.
        is_as_set = workspace.settings_file.read_text("utf-8-sig") == workspace.settings_text()
        entries = catalog.entries(workspace).values()
        return is_as_set and not any(moving.beside(workspace, entries))

    def keep(self, workspace: Layout, outcome: Outcome, heard: Iterable[tuple[str, bool]]) -> None:
        """After a warning that may or may not come again, the next run is a full one."""
        notes = dict(heard)
        is_clear = all(stands or not text.startswith("Warning") for text, stands in notes.items())
        if self._is_repeatable and is_clear:
            repeated = replace(outcome, notes=[text for text, stands in notes.items() if stands])
            states.keep(workspace, KIND, self._state | {"outcome": asdict(repeated)})


def _paths_of(workspace: "Workspace", inputs: list[str]) -> list[str]:
    """An input may follow a language and `=`. Naming a document also renews its earlier neighbours."""
    from fineduck.store.shards import catalog

    spellings = [name for each in inputs for name in (each, each.partition("=")[2]) if name]
    here = os.getcwd()
    paths = [
        os.path.join(here if os.path.exists(name) else glob.escape(here), name)
        for name in map(os.path.expanduser, spellings)
    ]
    whole = {Path(each).resolve() for each in paths}
    folders = [each for each in catalog.entries(workspace).values() if each.members]
    return paths + [
        os.path.join(each.location, member)
        for each in folders
        if Path(each.location) not in whole
        for member in each.members or ()
    ]
