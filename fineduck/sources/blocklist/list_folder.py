"""Which files the blocklist settings stand for: files, UT1 categories and folders of categories."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fineduck.base.errors import FineduckError, suggestion
from fineduck.base.messages import some

# FineWeb uses only this category. Others would block newspapers, or every blog on a platform.
DEFAULT_CATEGORY = "adult"
EVERY_CATEGORY = "all"
# Without any of these, a folder is someone's own selection and not the whole of UT1.
_MARKS_OF_UT1 = {DEFAULT_CATEGORY, "blog", "forums", "press"}

_PACKED = r"(?:\.txt)?(?:\.(?:gz|bz2|xz|zst))?"
_UT1_FILE = re.compile(rf"(domains|urls)(?:\.(\d{{1,3}}))?{_PACKED}", re.IGNORECASE)
_WORD_FILE = re.compile(rf"(?:soft_)?banned_(?:sub)?words{_PACKED}", re.IGNORECASE)
# UT1 ships squidGuard's databases and changes beside some lists.
_LIKE_A_UT1_FILE = re.compile(r"(?:domains|urls)(?!.*\.(?:db|diff)$)", re.IGNORECASE)


@dataclass(frozen=True)
class List:
    """`parts` are one file, or the pieces that it was split into."""

    name: str
    parts: list[Path]


@dataclass
class Selection:
    lists: list[List] = field(default_factory=list)
    left_out: set[str] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)


def select(paths: Sequence[Path], categories: Sequence[str]) -> Selection:
    selection, known = Selection(), {EVERY_CATEGORY}
    chosen = {name.strip(" /").lower() for name in categories}
    for path in paths:
        if not path.exists():
            raise FineduckError(
                f"the blocklist {path} does not exist. Check the path, which in fineduck.toml is "
                "relative to the workspace, or take it out of that file."
            )
        if path.is_dir():
            known |= _add_folder(selection, path, chosen)
        else:
            _add_file(selection, path)
    for name in sorted(chosen - known):
        if not (offered := known - {EVERY_CATEGORY}):
            raise FineduckError(
                f"the blocklist category '{name}' needs a UT1 folder. Give --blocklist ut1, "
                "or take blocklist_categories out of fineduck.toml."
            )
        raise FineduckError(f"no blocklist has the category '{name}'. {suggestion(name, offered)}")
    selection.left_out -= {each.name for each in selection.lists}
    return selection


def _add_file(selection: Selection, file: Path) -> None:
    if stem := _split_from(file):
        # A shell's wildcard names each part, but they are read together, since a line may span two.
        (whole,) = (each for each in _lists_in(file.parent) if _split_from(each.parts[0]) == stem)
        if whole not in selection.lists:
            selection.lists.append(whole)
            selection.warnings += _gaps(whole)
    else:
        is_in_category = _UT1_FILE.fullmatch(file.name) and ".txt" not in file.name.lower()
        selection.lists.append(List(file.parent.name if is_in_category else file.name, [file]))


def _add_folder(selection: Selection, root: Path, chosen: set[str]) -> set[str]:
    """Add a folder's chosen categories, and return the names of all that it has."""
    found = _categories(root)
    known: set[str] = set().union(*found.values())
    words = sorted(file for file in _files_in(root) if _WORD_FILE.fullmatch(file.name))
    if not found and not words:
        raise FineduckError(
            f"the blocklist {root} has no file named domains or urls. Give a UT1 folder, "
            "one of its categories, or a file with an entry per line."
        )
    if not found:
        selection.warnings.append(f"{root} gives words alone: it has no file of domains or urls.")

    below = set().union(*(names for folder, names in found.items() if folder != root))
    is_ut1 = bool(below & _MARKS_OF_UT1)
    wanted = chosen or {DEFAULT_CATEGORY}
    takes_all = EVERY_CATEGORY in wanted or not (is_ut1 or wanted & below)
    if is_ut1 and not chosen and DEFAULT_CATEGORY not in known:
        raise FineduckError(
            f"the blocklist {root} has no list in the category {DEFAULT_CATEGORY}. Download it "
            f"again, or choose among {some(sorted(below))} with --blocklist-category."
        )

    before = len(selection.lists)
    for folder, names in sorted(found.items()):
        is_named = folder == root or bool(names & wanted)
        if _is_white(folder) and is_named:
            raise FineduckError(
                f"{folder} lists harmless sites: its usage file says white. "
                "To block them all the same, give its domains file to --blocklist."
            )
        if is_named or (takes_all and not _is_white(folder)):
            _add_category(selection, folder)
        else:
            selection.left_out.add(folder.name)
    selection.lists += [List(file.name, [file]) for file in words]
    if len(selection.lists) == before:
        selection.warnings.append(f"no category of {root} is loaded.")
    return known


def _add_category(selection: Selection, folder: Path) -> None:
    lists = _lists_in(folder)
    selection.lists += lists
    selection.warnings += [gap for each in lists for gap in _gaps(each)]
    if not any(each.parts[0].name.lower().startswith("domains") for each in lists):
        selection.warnings.append(f"{folder} has no file of domains, so it blocks single pages.")
    selection.warnings += [
        f"{file} is not read. Unpack it, and name it domains or urls, or domains.0, domains.1 and so on."
        for file in _files_in(folder)
        if _LIKE_A_UT1_FILE.match(file.name) and not _UT1_FILE.fullmatch(file.name)
    ]


def _files_in(folder: Path) -> list[Path]:
    # A broken link is included, so that reading it fails and the user learns of it.
    return sorted(path for path in folder.iterdir() if not path.is_dir())


def _part_number(file: Path) -> int | None:
    found = _UT1_FILE.fullmatch(file.name)
    return int(found[2]) if found and found[2] else None


def _split_from(file: Path) -> str | None:
    return None if _part_number(file) is None else file.name.partition(".")[0].lower()


def _lists_in(folder: Path) -> list[List]:
    wholes: dict[str | Path, dict[int | None, Path]] = {}
    for file in _files_in(folder):
        if _UT1_FILE.fullmatch(file.name):
            # Of domains.0 and domains.0.gz, the first will do.
            wholes.setdefault(_split_from(file) or file, {}).setdefault(_part_number(file), file)
    return [
        List(folder.name, sorted(parts.values(), key=lambda file: _part_number(file) or 0))
        for parts in wholes.values()
    ]


def _gaps(whole: List) -> list[str]:
    numbers = [number for part in whole.parts if (number := _part_number(part)) is not None]
    stem = whole.parts[0].with_name(whole.parts[0].name.partition(".")[0])
    if numbers == [0]:
        return [f"{stem}.0 has no further part beside it, so the list may be incomplete."]
    missing = next((at for at, number in enumerate(numbers) if at != number), None)
    return [] if missing is None else [f"{stem}.{missing} is missing, so the list is incomplete."]


def _categories(root: Path) -> dict[Path, set[str]]:
    """Return each folder of lists once, with all its names: `porn` is a link to `adult`."""
    first: dict[Path, Path] = {}
    names: dict[Path, set[str]] = {}
    pending = [root]
    for path in pending:
        real = path.resolve()
        names.setdefault(real, set()).add(path.name.lower())
        if first.setdefault(real, path) == path:
            inner = (each for each in path.iterdir() if not each.name.startswith("."))
            # Links come last, so that a folder is known by its own name.
            pending += sorted(
                (each for each in inner if each.is_dir() and not _leads_up(each)),
                key=lambda each: (each.is_symlink(), each),
            )
    return {folder: names[real] for real, folder in first.items() if _lists_in(folder)}


def _leads_up(path: Path) -> bool:
    return path.parent.resolve().is_relative_to(path.resolve())


def _is_white(folder: Path) -> bool:
    """UT1 also ships lists of harmless sites, whose `usage` file says `white`."""
    usage = folder / "usage"
    return usage.is_file() and {b"white", b"black"} & set(usage.read_bytes().split()) == {b"white"}
