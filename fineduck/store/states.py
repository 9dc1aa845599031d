"""Fingerprints of all that a command's outcome rests on, and outcomes kept beside them.

A state is taken from sizes and change times, before the files are read. So whatever changes
later, even during the command, gives another state.
"""

import glob
import os
import stat
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import platformdirs
import xxhash

from fineduck.base import storage
from fineduck.store import ledger
from fineduck.store.layout import Layout

if TYPE_CHECKING:
    from fineduck.config.settings import Settings

Inode = tuple[int, int]

KEPT_OUTCOMES = 100
_PROGRAM = ("fineduck", "models", "macros", "seeds", "tests/dbt")
_EDITED = ("seeds", "models", "labels")
_STORED = (
    "documents",
    "signals",
    "tables",
    "ledger",
    "migration.json",
    "takedowns.json",
    ".state/mix",
)


def _files(
    top: str, seen: set[Inode], skipped: Set[Inode] = frozenset()
) -> Iterator[tuple[str, os.stat_result]]:
    """Yield a file, or those below a folder. Like every reader, this passes over hidden folders."""
    try:
        status = os.stat(top)
    except (FileNotFoundError, NotADirectoryError):
        if os.path.islink(top):
            yield top, os.lstat(top)
        return
    if not stat.S_ISDIR(status.st_mode):
        yield top, status
    elif (status.st_dev, status.st_ino) not in seen:
        seen.add((status.st_dev, status.st_ino))
        seen |= skipped
        with os.scandir(top) as listed:
            below = sorted(each.path for each in listed if not _is_passed_over(each))
        for path in below:
            yield from _files(path, seen)


def _is_passed_over(entry: os.DirEntry[str]) -> bool:
    if entry.is_symlink() and Path(entry).parent.resolve().is_relative_to(Path(entry).resolve()):
        return True
    return (entry.name[0] == "." or entry.name == "__pycache__") and entry.is_dir()


def of(paths: Iterable[Path | str], without: Iterable[Path] = (), is_read: bool = False) -> str:
    """Small files that people edit are also read, since some disks keep only whole seconds."""
    digest = xxhash.xxh3_128()
    skipped = {(each.st_dev, each.st_ino) for each in map(os.stat, without)}
    for top in paths:
        for path, status in _files(os.fspath(top), set(), skipped):
            content = storage.checksum(path) if is_read and stat.S_ISREG(status.st_mode) else ""
            marks = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            digest.update(os.fsencode(f"{path}\0{marks}{content}\0"))
    return digest.hexdigest()


@cache
def of_program() -> str:
    """fineduck's own files, and the name and version of each installed package."""
    root = Path(__file__).parents[2]
    packages = [
        name
        for folder in sys.path
        if os.path.isdir(folder)
        for name in sorted(os.listdir(folder))
        if name.endswith((".dist-info", ".egg-info"))
    ]
    own = [root / name for name in (*_PROGRAM, "dbt_project.yml", "profiles.yml")]
    return storage.fingerprint(of(own), packages, sys.version)


def of_stored(workspace: Layout) -> str:
    """What fineduck writes in a workspace, but for the corpus, the report and the warehouse."""
    paths = [
        *(workspace.folder / name for name in _STORED),
        *sorted(workspace.state.glob("*.*")),
        *sorted(workspace.folder.glob("ablations/*/*.*")),
    ]
    settings = of([workspace.settings_file], is_read=True)
    return storage.fingerprint(of(paths), settings, workspace.folder.resolve())


def _matches(base: str, name: str) -> list[str]:
    if os.path.exists(path := os.path.join(base, name)):
        return [path]
    return sorted(glob.glob(os.path.join(glob.escape(base), name), recursive=True))


def of_given(workspace: Layout, names: Collection[str]) -> str:
    """What the user gives: seeds, models, labels, and the files, folders and globs named."""
    paths = [
        path
        for name in map(os.path.expanduser, names)
        for base in ([""] if os.path.isabs(name) else [os.getcwd(), str(workspace.folder)])
        for path in _matches(base, name)
    ]
    return storage.fingerprint(
        of_program(),
        of((workspace.folder / name for name in _EDITED), is_read=True),
        # An input may be a folder that has the workspace in it.
        of(paths, without=[workspace.folder]),
        list(map(os.path.realpath, paths)),
    )


def named_for_builds(settings: "Settings") -> list[str]:
    """Return each setting that may be the path of something that can outdate a table."""
    from fineduck import scorers

    names = [
        settings.lid if settings.lid.is_local else None,
        settings.published,
        settings.frozen,
        *settings.blocklist,
        *settings.prefer,
        *settings.word_lists.values(),
        *settings.decontaminate,
        *(name for each in scorers.registered().values() for name in settings.named_models(each)),
    ]
    return list(filter(None, names))


def named_for_runs(settings: "Settings") -> list[str]:
    """Also those that only an ingest or an export looks at."""
    names = [
        *settings.robots,
        *(path for paths in settings.learn_language.values() for path in paths),
        settings.export.subword_tokenizer,
        settings.card.text,
    ]
    return [*named_for_builds(settings), *filter(None, names)]


def _file_of(workspace: Layout, kind: str) -> Path:
    name = f"{storage.fingerprint(workspace.folder)}-{kind}.json"
    return platformdirs.user_cache_path("fineduck") / "outcomes" / name


def keep(workspace: Layout, kind: str, outcome: Mapping[str, Any]) -> None:
    """In the user's cache, since a reader writes nothing in a workspace."""
    with suppress(OSError):
        with storage.replacing(path := _file_of(workspace, kind), move=Path.replace) as temporary:
            temporary.write_text(ledger.sealed(outcome), encoding="utf-8")
        for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-KEPT_OUTCOMES]:
            old.unlink()


def last(workspace: Layout, kind: str) -> dict[str, Any]:
    with suppress(OSError):
        return ledger.unsealed(_file_of(workspace, kind).read_bytes()) or {}
    return {}


def kept(workspace: Layout, kind: str) -> dict[str, Any] | None:
    """Return the last outcome if its `stored` state, and the `given` one of its `names`, are today's."""
    with suppress(OSError):
        # Taken now, before the caller loads more of it.
        of_program()
        if (
            (found := last(workspace, kind))
            and found.get("stored") == of_stored(workspace)
            and found["given"] == of_given(workspace, found["names"])
        ):
            return found
    return None
