"""Teaches the built-in identifier the texts that reviewers found in the wrong language.

No one has said which language those are in, so they become one with a private code, such as `qaa_Latn`.
"""

from collections.abc import Callable, Iterator
from itertools import product
from statistics import mode
from string import ascii_lowercase

import polars as pl
import pyarrow as pa

from fineduck.base import storage
from fineduck.stages.teach import pool
from fineduck.stages.teach.results import Lesson
from fineduck.store import database
from fineduck.store.shards import lessons
from fineduck.store.shards.listing import Shards
from fineduck.store.workspace import Workspace
from fineduck.udfs.language import BUILTIN, builtin, load_builtin

LEAST_TEXTS, LEAST_CHARACTERS, TAUGHT_CHARACTERS = 6, 6000, 5000
# A lesson must relabel at least this share of the wrong texts, and at most this share of any others.
LEAST_CAUGHT, MOST_HARMED = 0.3, 0.02
FOLDS = 3
_TOO_FEW = (
    f"it takes {LEAST_TEXTS} of {LEAST_CHARACTERS:,} characters in all, and as many kept texts"
)


def tried(workspace: Workspace, rows: pl.DataFrame) -> Iterator[Lesson]:
    """Cross-validate a lesson for each language that has "wrong language" labels in the pool's `rows`."""
    taken = {*workspace.settings.learn_language, *Shards(workspace).languages()}
    for language in sorted(set(rows.filter(label="wrong_language")["language"])):
        wrong, right = _texts(rows, language)
        if workspace.settings.lid != BUILTIN:
            yield Lesson(language, len(wrong), 0, None, "only the built-in identifier can learn")
        elif language not in {*builtin.languages(), *workspace.settings.learn_language}:
            yield Lesson(
                language, len(wrong), 0, None, "the identifier does not know that language"
            )
        elif min(len(wrong), len(right)) < LEAST_TEXTS or sum(map(len, wrong)) < LEAST_CHARACTERS:
            yield Lesson(language, len(wrong), 0, None, _TOO_FEW)
        else:
            taken.add(code := _code(workspace, language, taken))
            yield _tried(workspace, language, code, wrong, right)


def _texts(rows: pl.DataFrame, language: str) -> list[list[str]]:
    return [
        rows.filter(language=language, label=label)["text"]
        .str.slice(0, TAUGHT_CHARACTERS)
        .to_list()
        for label in ("wrong_language", "keep")
    ]


def _code(workspace: Workspace, language: str, taken: set[str]) -> str:
    """Return the private code that this language's wrong texts got earlier, or else a free one."""
    taught = workspace.settings.learn_language.items()
    earlier = (
        code for code, paths in taught if any(f"tuned/not-{language}-" in path for path in paths)
    )
    codes = (f"q{a}{b}_{language[4:]}" for a, b in product(ascii_lowercase[:20], ascii_lowercase))
    return next(earlier, None) or next(code for code in codes if code not in taken)


def _tried(
    workspace: Workspace, language: str, code: str, wrong: list[str], right: list[str]
) -> Lesson:
    with pool.connect(workspace, None) as connection:
        database.set_variables(connection, languages=[language, code], characters=TAUGHT_CHARACTERS)
        others = [text for (text,) in connection.execute(pool.SQL["neighbours"]).fetchall()]
    known = dict(lessons.of(workspace))
    before, caught, lost = _reader(known), 0, 0
    moved: list[str] = []
    for fold in range(FOLDS):
        taught = {}
        for label, texts in ((code, wrong), (language, right)):
            seen = (text for at, text in enumerate(texts) if at % FOLDS != fold)
            taught[label] = "\n".join([known.get(label, ""), *seen])
        after = _reader(known | taught)
        caught += sum(label != language for label in after(wrong[fold::FOLDS]))
        lost += sum(label != language for label in after(right[fold::FOLDS]))
        part = others[fold::FOLDS]
        moved += [old for old, new in zip(before(part), after(part), strict=True) if old != new]
    obstacle = None
    if caught < LEAST_CAUGHT * len(wrong):
        obstacle = f"it would tell only {caught} of them from {language}"
    elif lost > MOST_HARMED * len(right):
        obstacle = f"it would also take {lost} of the {len(right)} kept texts"
    elif len(moved) > MOST_HARMED * len(others):
        obstacle = f"it would also take documents of other languages, most of them {mode(moved)}"
    return Lesson(language, len(wrong), caught, None if obstacle else code, obstacle)


def _reader(taught: dict[str, str]) -> Callable[[list[str]], list[str]]:
    model = load_builtin().taught(taught)
    return lambda texts: [ranking[0][0] for ranking in model(pa.array(texts, pa.large_string()))]


def settings(workspace: Workspace, rows: pl.DataFrame, lesson: Lesson) -> dict[str, list[str]]:
    """Write the lesson's texts, and return what `learn_language` then holds for its two languages.

    The kept texts are taught too, or the new language would take whatever is on the same topics.
    """
    language, found = lesson.language, {}
    names = {str(lesson.filed_as): f"not-{language}", language: language}
    for (label, name), texts in zip(names.items(), _texts(rows, language), strict=True):
        path = f"tuned/{name}-{storage.fingerprint(texts)[:8]}.txt"
        storage.write_text(workspace.folder / path, "\n".join(texts) + "\n")
        found[label] = list(
            dict.fromkeys([*workspace.settings.learn_language.get(label, []), path])
        )
    return found
