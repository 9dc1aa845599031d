"""The changes to `fineduck.toml` that a command's options stand for."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fineduck.base.errors import FineduckError
from fineduck.base.messages import note
from fineduck.cli.options import COLUMNS, Options, pairs

if TYPE_CHECKING:
    from fineduck.store.workspace import Workspace

# Each switch of the command line, and the rule that it turns on or off.
_SWITCHES = {"opt_outs": "opted_out", "only_open_licences": "no_open_licence"}
_CARD = ("title", "licence", "contact")


def _path(value: str, *keywords: str) -> str | None:
    """Settings outlive the folder that a command ran in."""
    if value.lower() == "none":
        return None
    if value.lower() in keywords:
        return value.lower()
    return value if "://" in value else os.path.abspath(os.path.expanduser(value))


def _within(path: str | None, folder: Path) -> str | None:
    """A file inside the workspace moves with it."""
    return (
        str(Path(path).relative_to(folder)) if path and Path(path).is_relative_to(folder) else path
    )


def _lessons(values: tuple[str, ...], workspace: "Workspace") -> dict[str, list[str] | None] | None:
    """A path is added to the language's earlier ones, unless `none` has dropped them."""
    from fineduck.config import languages

    paths = {label: list(map(str, own)) for label, own in workspace.settings.learn_language.items()}
    for value in values:
        name, _, path = (part.strip() for part in value.partition("="))
        if value.lower() == "none":
            paths = {label: [] for label in paths}
        elif not (name and path):
            raise FineduckError(
                f"cannot read --learn-language {value}. Write it like run_Latn=kirundi.txt."
            )
        elif place := _within(_path(path), workspace.folder):
            label = languages.resolve(name)
            paths[label] = list(dict.fromkeys([*paths.get(label, []), place]))
        elif (label := languages.resolve(name, paths)) in paths:
            paths[label] = []
        else:
            note(f"Warning: {label} was not learned, so there is nothing to forget.")
    return {label: own or None for label, own in paths.items()} if any(paths.values()) else None


def _added(known: Iterable[str], given: Iterable[str | None]) -> list[str] | None:
    """Values are added to the earlier ones, unless `none` has dropped those."""
    added = [*known, *given]
    kept = added[added.index(None) :] if None in added else added
    return list(dict.fromkeys(filter(None, kept))) or None


def _unless_none(value: str) -> str | None:
    return None if value.lower() == "none" else value


def _publishing(given: Options, workspace: "Workspace") -> dict[str, Any]:
    from fineduck.extract.archives.commoncrawl import is_dump

    def place(value: str) -> str | None:
        return value.upper() if is_dump(value) else _within(_path(value), workspace.folder)

    card = {name: _unless_none(given[name]) for name in _CARD if name in given}
    if names := given.get("author"):
        card["authors"] = None if names == ("none",) else names
    if "card_text" in given:
        card["text"] = _within(_path(given["card_text"]), workspace.folder)
    switches = {
        rule: 1 if given[name] else "off" for name, rule in _SWITCHES.items() if name in given
    }
    changes: dict[str, Any] = {"card": card, "thresholds": switches}
    if paths := given.get("robots"):
        changes["robots"] = _added(workspace.settings.robots, map(place, paths))
    if names := given.get("prefer"):
        # The order counts, so the list is given whole.
        known = (_path(name) if os.path.exists(name) else _unless_none(name) for name in names)
        changes["prefer"] = _added([], known)
    if lists := pairs(given.get("word_list", ()), "--word-list", "slurs=slurs.txt"):
        changes["word_lists"] = {
            name: _within(_path(path), workspace.folder) for name, path in lists.items()
        }
    return {name: value for name, value in changes.items() if value != {}}


def settings(options: Options) -> dict[str, Any]:
    from fineduck.config import languages
    from fineduck.store.workspace import Workspace

    given = {name: value for name, value in options.items() if value not in (None, ())}
    plain = ("recipe", "extractor", "archived_pdfs", "date_order")
    changes = {name: given[name] for name in plain if name in given}
    changes["columns"] = {
        name: given[f"{name}_column"] for name in COLUMNS if f"{name}_column" in given
    }
    export = changes["export"] = {
        name: given[name]
        for name in ("file_format", "rehydrate", "removed", "configs", "wider_masking")
        if name in given
    }
    if "output" in given:
        export["output"] = _path(given["output"])
    if name := given.get("subword_tokenizer"):
        export["subword_tokenizer"] = (
            _path(name) if name == "none" or os.path.exists(name) else name
        )
    if "lid" in given:
        changes["lid"] = _path(given["lid"], "builtin", "glotlid", "input")
    if values := given.get("learn_language"):
        changes["learn_language"] = _lessons(values, Workspace(options["workspace"]))
    if "published" in given:
        changes["published"] = _path(given["published"], "fetch")
    if "frozen" in given:
        changes["frozen"] = _within(_path(given["frozen"]), Workspace(options["workspace"]).folder)
    if names := given.get("only_language"):
        changes["only_language"] = (
            None if names == ("all",) else [languages.resolve(name) for name in names]
        )
    if paths := given.get("blocklist"):
        # Added, not swapped in: a second list must not unblock everything else.
        known = Workspace(options["workspace"]).settings.blocklist
        changes["blocklist"] = list(dict.fromkeys([*known, *filter(None, map(_path, paths))]))
    if names := given.get("blocklist_category"):
        changes["blocklist_categories"] = [part for name in names for part in name.split(",")]
    if paths := given.get("decontaminate"):
        known = Workspace(options["workspace"]).settings.decontaminate
        changes["decontaminate"] = _added(known, map(_path, paths))
    if names := given.get("keep_column"):
        columns = Workspace(options["workspace"]).settings.export.keep_columns
        export["keep_columns"] = _added(columns, map(_unless_none, names))
    return changes | _publishing(given, Workspace(options["workspace"]))
