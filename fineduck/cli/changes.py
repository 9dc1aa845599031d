"""The changes to `fineduck.toml` that a command's options stand for."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from fineduck.base.errors import FineduckError
from fineduck.base.hub import is_no_path
from fineduck.base.messages import note
from fineduck.cli.options import COLUMNS, Options, pairs
from fineduck.config import languages
from fineduck.config.seeds import ADULT_RULE
from fineduck.config.settings import UT1
from fineduck.extract.archives.commoncrawl import is_dump
from fineduck.store.workspace import Workspace

# Each switch of the command line, and the rule that it turns on or off.
_SWITCHES = {"opt_outs": "opted_out", "only_open_licences": "no_open_licence"}
# Each option that names one file, and the words that it takes in place of a path.
_FILES = {"lid": ("builtin", "glotlid", "input"), "published": ("fetch",), "frozen": ()}


def _unless_none(value: str) -> str | None:
    return None if value.lower() == "none" else value


def _added(known: Iterable[str], given: Iterable[str | None]) -> list[str] | None:
    """Values are added to the earlier ones, unless `none` has dropped those."""
    added = [*known, *given]
    kept = added[added.index(None) :] if None in added else added
    return list(dict.fromkeys(filter(None, kept))) or None


class _Changes:
    def __init__(self, options: Options) -> None:
        self.given = {name: value for name, value in options.items() if value not in (None, ())}
        self.workspace = Workspace(options["workspace"])

    def path(self, value: str, *keywords: str) -> str | None:
        """Return an absolute path, or one relative to the workspace for a file that moves with it."""
        if value.lower() in ("none", *keywords):
            return _unless_none(value.lower())
        if "://" in value:
            return value
        path, home = Path(os.path.abspath(os.path.expanduser(value))), self.workspace.folder
        return str(path.relative_to(home) if path.is_relative_to(home) else path)

    def path_or_name(self, value: str) -> str | None:
        return self.path(value) if os.path.exists(value) else _unless_none(value)

    def blocklist(self, value: str) -> str | None:
        """A folder named ut1 is saved as a path, so that no download takes its place if it goes."""
        if value.lower() == UT1 and not os.path.lexists(value):
            return UT1
        path = self.path(value)
        return f"./{UT1}" if path == UT1 else path

    def plain(self, *names: str) -> dict[str, Any]:
        return {name: self.given[name] for name in names if name in self.given}

    def lessons(self, values: Iterable[str]) -> dict[str, list[str] | None] | None:
        """A path is added to the language's earlier ones, unless `none` has dropped them."""
        known = self.workspace.settings.learn_language
        paths = {label: list(map(str, own)) for label, own in known.items()}
        for value in values:
            name, _, path = (part.strip() for part in value.partition("="))
            if value.lower() == "none":
                paths = {label: [] for label in paths}
            elif not (name and path):
                raise FineduckError(
                    f"cannot read --learn-language {value}. Write it like run_Latn=kirundi.txt."
                )
            elif place := self.path(path):
                label = languages.resolve(name)
                paths[label] = list(dict.fromkeys([*paths.get(label, []), place]))
            elif (label := languages.resolve(name, paths)) in paths:
                paths[label] = []
            else:
                note(f"Warning: {label} was not learned, so there is nothing to forget.")
        return {label: own or None for label, own in paths.items()} if any(paths.values()) else None

    def export(self) -> dict[str, Any]:
        export = self.plain("file_format", "rehydrate", "removed", "configs", "wider_masking")
        if "output" in self.given:
            export["output"] = self.path(self.given["output"])
        if name := self.given.get("subword_tokenizer"):
            is_name = is_no_path(name, Path.cwd())
            export["subword_tokenizer"] = _unless_none(name) if is_name else self.path(name)
        if names := self.given.get("keep_column"):
            known = self.workspace.settings.export.keep_columns
            export["keep_columns"] = _added(known, map(_unless_none, names))
        return export

    def card(self) -> dict[str, Any]:
        named = self.plain("title", "licence", "contact")
        card: dict[str, Any] = {name: _unless_none(value) for name, value in named.items()}
        if names := self.given.get("author"):
            card["authors"] = None if names == ("none",) else names
        if "card_text" in self.given:
            card["text"] = self.path(self.given["card_text"])
        return card

    def lists(self) -> dict[str, Any]:
        given, workspace = self.given, self.workspace
        changes: dict[str, Any] = {}
        if values := given.get("learn_language"):
            changes["learn_language"] = self.lessons(values)
        if names := given.get("only_language"):
            is_all = names == ("all",)
            changes["only_language"] = None if is_all else list(map(languages.resolve, names))
        if paths := given.get("blocklist"):
            # Always added: a second list, or `none`, must not unblock everything else.
            places = filter(None, map(self.blocklist, paths))
            changes["blocklist"] = list(dict.fromkeys([*workspace.settings.blocklist, *places]))
        if names := given.get("blocklist_category"):
            changes["blocklist_categories"] = [part for name in names for part in name.split(",")]
        if paths := given.get("decontaminate"):
            known = workspace.settings.decontaminate
            changes["decontaminate"] = _added(known, map(self.path, paths))
        if paths := given.get("robots"):
            sources = (each.upper() if is_dump(each) else self.path(each) for each in paths)
            changes["robots"] = _added(workspace.settings.robots, sources)
        if names := given.get("prefer"):
            # The order counts, so the list is given whole.
            changes["prefer"] = _added([], map(self.path_or_name, names))
        return changes

    def all(self) -> dict[str, Any]:
        given = self.given
        word_lists = pairs(given.get("word_list", ()), "--word-list", "slurs=slurs.txt")
        sections = {
            "columns": {name: given[key] for name in COLUMNS if (key := f"{name}_column") in given},
            "export": self.export(),
            "card": self.card(),
            "thresholds": {
                _SWITCHES[name]: 1 if is_on else "off"
                for name, is_on in self.plain(*_SWITCHES).items()
            }
            | {name: None if is_on else "off" for name, is_on in self.plain(ADULT_RULE).items()},
            "word_lists": {name: self.path(path) for name, path in word_lists.items()},
        }
        return (
            self.plain("recipe", "extractor", "junk_model", "archived_pdfs", "date_order")
            | {name: self.path(path, *_FILES[name]) for name, path in self.plain(*_FILES).items()}
            | self.lists()
            | {name: section for name, section in sections.items() if section}
        )


def settings(options: Options) -> dict[str, Any]:
    return _Changes(options).all()
