"""The languages that the built-in identifier knows, and what became of those that it was taught."""

from collections.abc import Sequence
from dataclasses import dataclass

from fineduck.base.errors import FineduckError
from fineduck.base.sql_files import SqlFiles
from fineduck.config import languages
from fineduck.store import database
from fineduck.store.database import Connection
from fineduck.store.shards import lessons
from fineduck.store.workspace import Workspace
from fineduck.udfs.language import builtin

SQL = SqlFiles(__file__)
_TESTS = ("web_f1", "flores_f1", "udhr_f1")


@dataclass(frozen=True)
class KnownLanguage:
    """An F1 is None where the language has no such test."""

    language: str
    name: str | None
    sources: list[str]
    characters: int
    listed_words: int
    web_f1: float | None
    flores_f1: float | None
    udhr_f1: float | None
    confused_with: list[str]


@dataclass(frozen=True)
class Found:
    """A learned language in the crawl. `rivals` counts its close calls with each other language."""

    language: str
    documents: int
    median_score: float | None
    sure_documents: int
    rivals: dict[str, int]


def known_languages(workspace: Workspace, names: Sequence[str]) -> list[KnownLanguage]:
    for name in names:
        languages.check(name)
    taught = dict(lessons.of(workspace))
    known = builtin.languages().keys() | taught.keys()
    chosen = {name: known & languages.spellings(name, known) for name in names}
    if unknown := [name for name, labels in chosen.items() if not labels]:
        raise FineduckError(
            f"the built-in identifier does not know {unknown[0]}. Teach it with --learn-language "
            "LANGUAGE=PATH, or use --lid glotlid, which knows about 2,000 languages."
        )
    labels = set().union(*chosen.values()) if names else known
    return [_described(label, taught.get(label, "")) for label in sorted(labels)]


def _described(label: str, lesson: str) -> KnownLanguage:
    row = builtin.languages().get(label, {})
    return KnownLanguage(
        label,
        languages.codes().get(label[:3], {}).get("name"),
        row.get("sources", "").split() + (["learned"] if lesson else []),
        int(row.get("characters", 0)) + len(lesson),
        int(row.get("listed_words", 0)),
        **{test: float(row[test]) if row.get(test) else None for test in _TESTS},
        confused_with=row.get("confused_with", "").split(),
    )


def found(connection: Connection, workspace: Workspace) -> list[Found]:
    if not (labels := list(workspace.settings.learn_language)):
        return []
    database.set_variables(connection, learned=labels)
    return [Found(*row) for row in connection.execute(SQL["learned"]).fetchall()]
