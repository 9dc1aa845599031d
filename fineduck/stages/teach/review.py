"""One reviewer's session on a pool. Each answer is on disk before the next question is chosen."""

import getpass
from collections.abc import Collection
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

import polars as pl
from fontTools.unicodedata import script_horizontal_direction

from fineduck.base.errors import FineduckError
from fineduck.base.messages import note, shown, some
from fineduck.config import languages
from fineduck.stages.teach import judging, pool
from fineduck.stages.teach.estimate import Labelled
from fineduck.stages.teach.questions import GOAL, Question, Questions
from fineduck.stages.teach.results import Agreement
from fineduck.store import labels
from fineduck.store.labels import Answer, Label
from fineduck.store.outputs import finishing
from fineduck.store.shards import identification
from fineduck.store.workspace import Workspace

SHOWN_CHARACTERS, LONGEST_NAME = 5000, 80


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def reviewer_name(given: str | None) -> str:
    """The default is the user's login name."""
    name = " ".join(shown(getpass.getuser() if given is None else given).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise FineduckError(f"a reviewer's name has 1 to {LONGEST_NAME} characters.")
    return name


class Review:
    def __init__(self, workspace: Workspace, chosen: Collection[str], reviewer: str) -> None:
        self.workspace, self.reviewer = workspace, reviewer
        with pool.connect(workspace, chosen) as connection:
            self.pool = pool.read(connection)
        if self.pool.is_empty():
            raise FineduckError(
                f"every document in {some(chosen)} is withheld, so none can be shown."
            )
        if len(shown_in := self.pool["language"].value_counts(sort=True)["language"]) > 1:
            note(f"The documents are in {some(shown_in)}. Name your reviewer's with --language.")
        self.questions = Questions(self.pool, reviewer)
        self._identifier = identification.version_of(workspace)
        row_of = {
            each: row
            for name in ("record", "text_hash")
            for row, each in enumerate(self.pool[name])
        }
        given = [
            (row, each)
            for each in sorted(labels.read(workspace), key=lambda each: each.labelled_at)
            if (row := row_of.get(each.text_hash, row_of.get(each.record))) is not None
        ]
        # Labels by their row of the pool, oldest first.
        self._own = {row: each for row, each in given if each.reviewer == reviewer}
        self._others = {row: each for row, each in given if each.reviewer != reviewer}
        self._asked: Question | None = None

    @property
    def done(self) -> int:
        return len(self._own)

    def agreement(self) -> list[Agreement]:
        with pool.connect(self.workspace, []) as connection:
            return pool.agreement(connection)

    def _labelled(self) -> Labelled:
        given = {
            row: each for row, each in self._others.items() if row not in self._own
        } | self._own
        frame = pl.DataFrame(
            [(row, each.label, each.is_drawn) for row, each in given.items()],
            {"row": pl.Int64, "label": pl.String, "is_drawn": pl.Boolean},
            orient="row",
        )
        return judging.labelled_in(frame)

    def upcoming(self, count: int) -> list[Question]:
        return self.questions.ask(list(self._own), self._others, self._labelled(), count)

    def document(self, question: Question) -> dict[str, Any]:
        """Return what the page shows. The verdict is left out, so that it cannot sway the reviewer."""
        row = self.pool.row(question.row, named=True)
        # Masked first, or the cut could leave half an address.
        masked = finishing.finished(self.pool[question.row].to_arrow(), wider=True)
        text = masked["text"][0].as_py()[:SHOWN_CHARACTERS]
        return {
            "key": f"t{row['text_hash']:016x}",
            "text": text,
            "is_cut": row["characters"] > SHOWN_CHARACTERS,
            "language": row["language"],
            "language_name": languages.codes().get(row["language"][:3], {}).get("name", "text"),
            "direction": script_horizontal_direction(row["language"][4:], "LTR").lower(),
        }

    def state(self) -> dict[str, Any]:
        self._asked = self._asked or next(iter(self.upcoming(1)), None)
        return {
            "document": self._asked and self.document(self._asked),
            "done": self.done,
            "goal": GOAL,
            "progress": asdict(self.questions.progress(self._labelled())),
        }

    def answer(self, key: str, label: Answer) -> bool:
        """Return False if that is not the document being asked about, as from a second tab or a repeated request."""
        if not self._asked or key != self.document(self._asked)["key"]:
            return False
        row = self.pool.row(self._asked.row, named=True)
        given = Label(
            reviewer=self.reviewer,
            label=label,
            labelled_at=now(),
            **{name: row[name] for name in ("text_hash", "language", "id", "record")},
            is_drawn=self._asked.is_drawn,
            identifier=self._identifier,
            extractor=self.workspace.settings.extractor,
        )
        labels.store(self.workspace, self.reviewer, [given])
        self._own[self._asked.row], self._asked = given, None
        return True

    def undo(self, done: int) -> bool:
        """Take back the last label, and ask about its document again. `done` is the page's count."""
        if not self._own or done != self.done:
            return False
        row, last = next(reversed(self._own.items()))
        labels.store(self.workspace, self.reviewer, [], [last.text_hash])
        del self._own[row]
        self._asked = Question(row, bool(last.is_drawn))
        return True
