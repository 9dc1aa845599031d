"""Labels from a file: the offline page's, or one that a person typed."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from fineduck.base.errors import FineduckError
from fineduck.base.messages import counted, note
from fineduck.extract.tables.dates import AmbiguousDateError, read_date
from fineduck.extract.tables.rows import Row, read_rows
from fineduck.stages.teach import pool
from fineduck.stages.teach.review import now, reviewer_name
from fineduck.store import database, labels
from fineduck.store.labels import Answer, Label
from fineduck.store.shards import identification
from fineduck.store.workspace import Workspace

# The columns that can name a document, the surest first.
NAMING = ("doc_key", "key", "id", "url")
# These include what spreadsheets write for true and false in some other languages.
_SPELLINGS: dict[Answer, str] = {
    "keep": "yes y true t 1 keep kept k good ok ✓ ✔ ja oui sí si sim да wahr vrai verdadero verdadeiro vero истина",
    "drop": "no n false f 0 drop dropped d bad junk remove ✗ ✘ nein non não нет falsch faux falso ложь",
    "wrong_language": "wrong_language wrong_lang w",
    "not_sure": "not_sure unsure maybe skip ?",
}
_ANSWERS = {word: answer for answer, words in _SPELLINGS.items() for word in words.split()}


def read(workspace: Workspace, paths: Sequence[str], reviewer: str | None) -> list[Label]:
    """A row without a reviewer is by `reviewer`, or else by its file's name."""
    return [label for path in paths for label in _read(workspace, path, reviewer)]


def store(workspace: Workspace, given: Sequence[Label]) -> None:
    """A label is stored only if its reviewer has no later one of that text."""
    times = {(each.reviewer, each.text_hash): each.labelled_at for each in labels.read(workspace)}
    newest: dict[str, dict[int, Label]] = {each.reviewer: {} for each in given}
    for each in sorted(given, key=lambda each: each.labelled_at):
        if each.labelled_at >= times.get((each.reviewer, each.text_hash), datetime.min):
            newest[each.reviewer][each.text_hash] = each
    for reviewer, own in newest.items():
        labels.store(workspace, reviewer, own.values())


def _read(workspace: Workspace, path: str, reviewer: str | None) -> list[Label]:
    rows = dict(read_rows(path, {"keep": "Name the column of yes and no `keep`."}))
    rows = {line: row for line, row in rows.items() if _cell(row, "keep")}
    if not rows:
        raise FineduckError(f"{path} has no labels. Fill its column `keep` with yes or no.")
    answers = {line: _answer(path, line, row, "keep") for line, row in rows.items()}
    matches = _matches(workspace, path, rows)
    identifier, times = identification.version_of(workspace), _times(workspace, path, rows)
    found: dict[tuple[str, int], tuple[int, Label]] = {}
    for line, match in sorted(matches.items(), key=lambda each: (times[each[0]], each[0])):
        row = rows[line]
        label = Label(
            reviewer=reviewer_name(_cell(row, "reviewer") or reviewer or Path(path).stem[:80]),
            label=answers[line],
            labelled_at=times[line],
            **match,
            is_drawn=_answer(path, line, row, "drawn") == "keep" if _cell(row, "drawn") else None,
            identifier=identifier,
            extractor=workspace.settings.extractor,
        )
        first, earlier = found.get(key := (label.reviewer, label.text_hash), (line, label))
        if earlier.label != label.label and earlier.labelled_at == label.labelled_at:
            raise FineduckError(
                f"{path}: lines {first} and {line} give one text two labels. Delete one, or say "
                "whose each is in a column `reviewer`."
            )
        found[key] = line, label
    return [label for _, label in found.values()]


def _cell(row: Row, column: str) -> str:
    value = row.get(column)
    return "" if value is None or value != value else str(value).strip()


def _answer(path: str, line: int, row: Row, column: str) -> Answer:
    word = re.sub(
        r"[\s-]+", "_", re.sub(r"([.,]0+|[.!\ufe0f])$", "", _cell(row, column).casefold())
    )
    if word not in _ANSWERS:
        more = ', "wrong language" or "not sure"' if column == "keep" else ""
        raise FineduckError(
            f"{path}, line {line}: {column} is {_cell(row, column)[:40]!r}. Write yes, no{more}."
        )
    return _ANSWERS[word]


def _times(workspace: Workspace, path: str, rows: dict[int, Row]) -> dict[int, datetime]:
    present, found = now(), {}
    for line, row in rows.items():
        try:
            given = read_date(row.get("labelled_at"), workspace.settings.date_order)
        except (ValueError, AmbiguousDateError):
            raise FineduckError(
                f"{path}, line {line}: labelled_at is {_cell(row, 'labelled_at')[:40]!r}, which is no "
                "certain date. Write it as 2025-01-31, or delete the column."
            ) from None
        # A phone's clock may be ahead, and its labels would then override every later one.
        found[line] = min(given or present, present)
    return found


def _names(row: Row) -> list[str]:
    """Return what names a row's document, the surest first.

    The offline page gives a text's hash and then its key, in case the text has changed since.
    """
    if re.fullmatch("t[0-9a-f]{16}", text := _cell(row, "text_hash")):
        return [text, *re.findall("^[0-9a-f-]{36}$", _cell(row, "id"))]
    return [name for column in NAMING if (name := _cell(row, column))]


def _matches(workspace: Workspace, path: str, rows: dict[int, Row]) -> dict[int, dict[str, Any]]:
    names = {line: _names(row) for line, row in rows.items()}
    if not any(names.values()):
        raise FineduckError(f"{path} names no document. Give it a column `id`, `url` or `doc_key`.")
    given = [(line, *each) for line, own in names.items() for each in enumerate(own)]
    with pool.connect(workspace, None) as connection:
        database.create_macros(connection, "bare_id", "site_of", "page_address")
        types = {"line": "bigint", "rank": "bigint", "name": "varchar"}
        database.create_table(connection, "given", types, given)
        found = {
            each.pop("line"): each for each in database.records(connection, pool.SQL["matches"])
        }
    texts = Counter({line: each.pop("texts") for line, each in found.items()})
    problems = {
        "no text that the workspace has": [line for line in rows if not texts[line]],
        "several different texts, which a doc_key would tell apart": [
            line for line in rows if texts[line] > 1
        ],
    }
    told = [
        f"{counted(len(lines), 'row')} of {path} {'names' if len(lines) == 1 else 'name'} {problem}, "
        f"first {next(iter(names[lines[0]]), '')[:100]!r} on line {lines[0]}."
        for problem, lines in problems.items()
        if lines
    ]
    if 1 not in texts.values():
        raise FineduckError(f"{' '.join(told)} Is this the workspace that was reviewed?")
    for message in told:
        note(f"Warning: {message} Those are left out.")
    return {line: each for line, each in found.items() if texts[line] == 1}
