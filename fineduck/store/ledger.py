"""The size, checksum and writer of each file in a workspace, and what the file was made from.

`ledger/` mirrors the workspace, with an entry for each file and for each table's folder, so no two
processes write one entry. While a file is being replaced its entry allows both the old and the new
version, so neither a crash nor a reader at that moment sees a fault.
"""

import json
import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from importlib import metadata
from itertools import count
from pathlib import Path
from typing import Any

from fineduck.base import storage
from fineduck.base.messages import note

MISSING, ALTERED = "is missing", "has been altered"

# One allowed version of a file: its record, or None if the file may be absent.
State = dict[str, Any] | None
Entry = dict[str, list[State]]


@cache
def writer() -> str:
    return f"fineduck {metadata.version('fineduck')}"


def sealed(content: Mapping[str, Any]) -> str:
    return json.dumps({**content, "seal": storage.fingerprint(content)}, indent=1, sort_keys=True)


def unsealed(text: bytes) -> dict[str, Any] | None:
    """Return None if the record does not match its own checksum."""
    with suppress(ValueError, TypeError, RecursionError):
        content = dict(json.loads(text))
        if content.pop("seal", None) == storage.fingerprint(content):
            return content
    return None


def size_problem(size: int, recorded: int) -> str:
    return f"has {size:,} bytes in place of {recorded:,}"


class Ledger:
    def __init__(self, root: Path) -> None:
        self.root, self.folder = root, root / "ledger"
        self._parsed, self._top = storage.Parsed(), os.path.join(root, "")

    def name_of(self, path: Path) -> str:
        if (whole := str(path)).startswith(self._top):
            return whole.removeprefix(self._top)
        return path.relative_to(self.root).as_posix()

    def _entry_of(self, name: str) -> Path:
        is_in_table = name.startswith("tables/") and name.count("/") == 2
        return storage.below(
            self.folder, f"{name.rpartition('/')[0] if is_in_table else name}.json"
        )

    def _read(self, entry: Path) -> Entry:
        try:
            return self._parsed.of(entry, _parsed_entry)
        except FileNotFoundError:
            return {}

    def _write(self, entry: Path, files: Entry) -> None:
        if not (files := {name: states for name, states in files.items() if any(states)}):
            entry.unlink(missing_ok=True)
            return
        # Not flushed: an entry that a power cut empties is written again from its files.
        with storage.replacing(entry, move=Path.replace) as temporary:
            temporary.write_text(sealed({"files": files}), encoding="utf-8")

    def _change(self, names: Iterable[str], new: Callable[[str, list[State]], list[State]]) -> None:
        by_entry = defaultdict(list)
        for name in names:
            by_entry[self._entry_of(name)].append(name)
        for entry, own in by_entry.items():
            files = self._read(entry)
            self._write(entry, files | {name: new(name, files.get(name, [])) for name in own})

    def _entries(self, prefix: str) -> list[Path]:
        own = self.folder / f"{prefix}.json"
        if own.is_file():
            return [own]
        walked = sorted((folder, names) for folder, _, names in os.walk(self.folder / prefix))
        return [
            storage.below(folder, name)
            for folder, names in walked
            for name in sorted(names)
            if name.endswith(".json")
        ]

    def records(self, prefix: str = "") -> Entry:
        """Return the records of a file, or of those below a folder."""
        return {
            name: each
            for entry in self._entries(prefix)
            for name, each in self._read(entry).items()
        }

    def paths(self, folder: Path) -> list[Path]:
        return [storage.below(self.root, name) for name in self.records(self.name_of(folder))]

    def checksums(self, *prefixes: str) -> dict[str, list[object]]:
        """Return the recorded content of the files below these folders, for a `made_from`."""
        records = (each for prefix in prefixes for each in self.records(prefix).items())
        return {name: [state and state["checksum"] for state in states] for name, states in records}

    def record_of(self, path: Path) -> dict[str, Any]:
        name = self.name_of(path)
        return next(filter(None, self._read(self._entry_of(name)).get(name, [])[::-1]), {})

    def untouched_record(self, path: Path) -> dict[str, Any]:
        """Return the file's record, or nothing if it has been touched since. It is not read."""
        record, status = self.record_of(path), path.stat()
        recorded = record.get("size"), record.get("touched")
        return record if recorded == (status.st_size, status.st_ctime_ns) else {}

    def damaged_entries(self) -> list[Path]:
        return [entry for entry in self._entries("") if not self._read(entry) and entry.exists()]

    def made_from(self, path: Path) -> Any:
        """Return what a file was made from, or None if it is missing or damaged."""
        name = self.name_of(path)
        if not (states := self._read(self._entry_of(name)).get(name)):
            return None
        problem, found = _Reader(math.inf, lambda _: False).verdict(path, states)
        return None if problem or not found else (found[0] or {}).get("made_from")

    def make(self, path: Path, made_from: Any, write: Callable[[Path], object]) -> bool:
        """Have `write` make the file again unless it is current, and return whether it did.

        `made_from` is JSON that covers the inputs' content, the settings and the code.
        """
        if self.made_from(path) == made_from:
            return False
        with self.replacing(path, made_from=made_from) as temporary:
            write(temporary)
        return True

    def move_all(
        self, targets: Mapping[Path, Path], keep_copy: bool = False, made_from: Any = None
    ) -> None:
        sources = {self.name_of(to): source for source, to in targets.items()}
        origin = {"made_from": made_from} if made_from else {}
        new = {name: _described(source, keep_copy) | origin for name, source in sources.items()}
        # An existing file without a record has no known checksum, so it gets none until it is replaced.
        unknown = {name for name in new if (self.root / name).exists()}
        self._change(
            new,
            lambda name, old: [*(old or [None]), new[name]] if old or name not in unknown else [],
        )
        storage.move_all(targets)
        self._change(new, lambda name, _: [new[name] | _touched(self.root / name)])

    @contextmanager
    def replacing(
        self, path: Path, keep_copy: bool = False, made_from: Any = None
    ) -> Iterator[Path]:
        """As `storage.replacing`. A copy in the ledger serves to restore a small file."""
        with storage.replacing(
            path, lambda new, to: self.move_all({new: to}, keep_copy, made_from)
        ) as new:
            yield new

    def write_text(self, path: Path, text: str, keep_copy: bool = True) -> None:
        with self.replacing(path, keep_copy) as temporary:
            temporary.write_text(text, encoding="utf-8", newline="")

    def write_json(self, path: Path, value: object, keep_copy: bool = True) -> None:
        self.write_text(path, json.dumps(value, indent=1, sort_keys=True), keep_copy)

    def remove(self, paths: Iterable[Path]) -> None:
        names = list(map(self.name_of, paths))
        self._change(names, lambda _, old: [*old, None])
        for name in names:
            (self.root / name).unlink(missing_ok=True)
        self._change(names, lambda *_: [])

    def remove_folder(self, folder: Path) -> None:
        """Anything in it that fineduck did not write stays."""
        self.remove(self.paths(folder))
        with suppress(OSError):
            folder.rmdir()

    def adopt(self, paths: Iterable[Path], keep_copy: bool = False) -> None:
        """Record files as they are."""
        self._change(
            map(self.name_of, paths),
            lambda name, _: [_described(self.root / name, keep_copy) | _touched(self.root / name)],
        )

    def mark_lost(self, path: Path) -> None:
        """Report the file as missing until it is written again."""
        self._change(
            [self.name_of(path)], lambda *_: [{"size": -1, "checksum": "", "writer": writer()}]
        )
        path.unlink(missing_ok=True)

    def set_aside(self, path: Path) -> None:
        """Before a file is written again, rename it if the user has edited it."""
        record = self.record_of(path)
        if path.exists() and (not record or self.problem(path)) and not _is_cut(path, record):
            names = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
            aside = path.rename(next(name for name in names if not name.exists()))
            note(f"Warning: {path} may hold work of yours, and is kept as {aside.name}.")

    def problem(self, path: Path) -> str | None:
        """Return what is wrong with a file that has a record."""
        name = self.name_of(path)
        states = self._read(self._entry_of(name)).get(name)
        return _Reader(math.inf, lambda _: False).verdict(path, states)[0] if states else None

    def problems(
        self,
        prefix: str = "",
        most_bytes: float = math.inf,
        is_doubted: Callable[[str], bool] = lambda _: False,
        settle: bool = False,
    ) -> dict[str, str | None]:
        """Return what is wrong with each recorded file, if anything.

        A file is read if it `is_doubted`, or if its change time differs from the recorded one and
        `most_bytes` allows. `settle` records what was found, which needs the lock.
        """
        found, reader = {}, _Reader(most_bytes, lambda path: is_doubted(self.name_of(path)))
        for entry in self._entries(prefix):
            files, settled = self._read(entry), {}
            for name, states in files.items():
                found[name], settled[name] = reader.verdict(storage.below(self.root, name), states)
            if settle and (settled != files or not files) and self._needs_lock(entry):
                self._write(entry, settled)
        return found

    def _needs_lock(self, entry: Path) -> bool:
        """Reports and ablations are written without the lock, so their entries are left alone."""
        return not entry.is_relative_to(self.folder / "ablations") and entry.stem != "report.html"


def _parsed_entry(entry: Path) -> Entry:
    return dict((unsealed(entry.read_bytes()) or {}).get("files", {}))


def _described(path: Path, keep_copy: bool) -> dict[str, Any]:
    record = {"size": path.stat().st_size, "checksum": storage.checksum(path), "writer": writer()}
    return record | ({"copy": path.read_bytes().decode()} if keep_copy else {})


def _is_cut(path: Path, record: Mapping[str, Any]) -> bool:
    """HTML ends with its closing tag, and a DuckDB file does not shrink."""
    is_shorter = path.stat().st_size < record.get("size", 0)
    return is_shorter and b"</html>" not in path.read_bytes()[-200:]


def _touched(path: Path) -> dict[str, Any]:
    """A program can reset a file's modification time, but not its change time."""
    return {"touched": path.stat().st_ctime_ns}


class _Reader:
    def __init__(self, room: float, is_doubted: Callable[[Path], bool]) -> None:
        self._room, self._is_doubted = room, is_doubted

    def verdict(self, path: Path, states: list[State]) -> tuple[str | None, list[State]]:
        """Return what is wrong, if anything, and the states that the file may have from now on."""
        try:
            status = os.stat(path)
            alike = [each for each in states if each and each["size"] == status.st_size]
            is_untouched = (
                len(states) == len(alike) == 1 and alike[0].get("touched") == status.st_ctime_ns
            )
            if (
                alike
                and not self._is_doubted(path)
                and (is_untouched or status.st_size > self._room)
            ):
                return None, states
            self._room -= status.st_size if alike else 0
            checksum = storage.checksum(path) if alike else None
        except (FileNotFoundError, NotADirectoryError):
            return (None, []) if None in states else (MISSING, states)
        if same := [each for each in alike if each["checksum"] == checksum]:
            return None, [same[-1] | {"touched": status.st_ctime_ns}]
        last = next(filter(None, states[::-1]))
        problem = ALTERED if alike else size_problem(status.st_size, last["size"])
        return problem, [last | {"touched": None}]
