"""The user's word lists, and how often their entries occur in each text."""

import re
from collections.abc import Collection
from pathlib import Path

from fineduck.base import code, storage
from fineduck.base.errors import FineduckError
from fineduck.sources.blocklist.list_text import read_text
from fineduck.sources.source import SideFileSource
from fineduck.store import identity
from fineduck.store.shards import input_columns, side_files
from fineduck.store.workspace import Workspace

MOST_ENTRIES = 1_000_000
_TABLE = re.compile(r"\.(csv|tsv|jsonl?|parquet)(\.\w+)?$", re.IGNORECASE)


def _files(workspace: Workspace) -> dict[str, Path]:
    found = {}
    for name, given in sorted(workspace.settings.word_lists.items()):
        found[name] = path = given.path
        if not path.is_file():
            raise FineduckError(
                f"the word list {path} is no file. Put it back, or give --word-list {name}=none."
            )
    return found


def _entries(path: Path) -> list[str]:
    if _TABLE.search(path.name):
        from fineduck.extract.tables.rows import read_rows

        remedy = (
            "Name the column of words so, or save the list as a text file with one on each line."
        )
        return [str(row.get("word") or "") for _, row in read_rows(str(path), {"word": remedy})]
    lines = [line.strip() for line in read_text([path], "word list").splitlines()]
    lines = [line for line in lines if not line.startswith("#")]
    for line in lines:
        if "\ufffd" in line or "\0" in line:
            raise FineduckError(f"the word list {path} is not UTF-8. Save it as UTF-8.")
        if re.search(r"[,;\t|]\s*\w|\w\*", line):
            raise FineduckError(
                f"the word list {path} has the line {line!r:.60}. Write one word or phrase on each "
                "line, without a wildcard."
            )
    return lines


def patterns(workspace: Workspace) -> dict[str, list[str]]:
    found = {}
    for name, path in _files(workspace).items():
        # Polars is slow to import, and most workspaces have no list.
        from fineduck.udfs.metrics import word_lists

        entries = _entries(path)
        if len(entries) > MOST_ENTRIES:
            raise FineduckError(f"the word list {path} has over {MOST_ENTRIES:,} entries.")
        found[name] = word_lists.patterns(entries)
        if not found[name]:
            raise FineduckError(f"the word list {path} has no word. Write one on each line.")
    return found


class WordLists(SideFileSource):
    table, files = "word_list_hits", side_files.WORD_LIST_HITS

    @staticmethod
    def check(workspace: Workspace) -> None:
        for name in workspace.settings.word_lists:
            if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
                raise FineduckError(f"'{name}' is no word list's name. Use a to z, digits and _.")
            if name in input_columns.taken_names() or name in input_columns.types(workspace):
                raise FineduckError(f"the name '{name}' is a column's. Give the word list another.")
        patterns(workspace)

    @staticmethod
    def version(workspace: Workspace) -> str | None:
        contents = {name: identity.of(workspace, path) for name, path in _files(workspace).items()}
        return storage.fingerprint(contents, code.everything()) if contents else None

    def views(self, languages: Collection[str]) -> dict[str, str]:
        """Queries read the counts too, so `Shards` gives their view."""
        return {}
